# What `make fitness-study` trains. On the command line: NETWORKS=, NODES=, RECIPES=, or a setting.

STUDY_NETWORKS := 24
STUDY_NODES := 3,4,5
STUDY_SETTINGS := DATA=cifar10 WIDTHS=16,32,64 DENSE=256

# IMAGES,EPOCHS,SIDE,SEEDS. All networks share each seed, and so their batches, unless ",own" follows.
# The first is the long training. Keep it at least eight times as long as any other.
STUDY_RECIPES := 40000,2,32,1 \
                 10000,1,32,2 \
                 10000,1,16,2 \
                 10000,1,16,2,own \
                 2500,1,32,2 \
                 10000,1,8,2
