# A real Slurm of two nodes on loopback, with all its files in one folder. It needs no root.

load ../pipeline/runs

PATH=$PATH:/usr/sbin

# The first of five ports in a row that nothing uses, below those that the kernel hands out.
free_ports() {
    local port
    for port in $(shuf -i 10000-30000 -n 100); do
        grep -qsE ":($(seq "$port" $((port + 4)) | xargs printf '%04X\n' | paste -sd '|')) " /proc/net/tcp{,6} || break
    done
    echo "$port"
}

# Slurm can listen on the address of the host's name, or on all. The first is loopback on Debian.
write_configuration() {
    local port host address binding=CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
    port=$(free_ports) host=$(hostname -s) address=$(hostname -i | grep -om 1 '^127[0-9.]*') ||
        address=127.0.0.1 binding=
    cat >"$SLURM_CONF" <<END
ClusterName=crow
SlurmctldHost=$host($address)
SlurmctldPort=$port
$binding
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$CLUSTER/munge.socket
StateSaveLocation=$CLUSTER/state
SlurmdSpoolDir=$CLUSTER/spool-%n
SlurmctldPidFile=$CLUSTER/controller.slurm-pid
SlurmdPidFile=$CLUSTER/%n.slurm-pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
KillWait=2
GresTypes=gpu
NodeName=one NodeHostname=$host NodeAddr=$address Port=$((port + 1)) CPUs=2 Gres=gpu:2
NodeName=two NodeHostname=$host NodeAddr=$address Port=$((port + 2)) CPUs=2
PartitionName=main Nodes=one,two Default=YES State=UP
END
    # Slurm takes any two devices as GPUs.
    echo 'NodeName=one Name=gpu File=/dev/null,/dev/zero' >"$CLUSTER/gres.conf"
}

# NAME COMMAND...
start_daemon() {
    setsid "${@:2}" </dev/null &>>"$CLUSTER/$1.log" 3>&- &
    echo $! >"$CLUSTER/$1.pid"
    disown
}

nodes_are_idle() { [[ $(sinfo --noheader --format='%D %T') == '2 idle' ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
has_ended() { [[ $(ps -o state= -p "$1") != [^Z]* ]]; }

start_node() { start_daemon "$1" slurmd -D -N "$1"; }

# Only a cluster that is registered with Slurm's database can be named by -M. LOGIN_CONF is that of
# a second cluster, whose controller has no node running.
start_accounting() {
    local port
    port=$(sed -n 's/^SlurmctldPort=//p' "$SLURM_CONF")
    local database=(--no-defaults --datadir="$CLUSTER/database" --user="$(id -un)" --innodb-log-file-size=8M)
    mkdir "$CLUSTER/database"
    export MYSQL_UNIX_PORT=$CLUSTER/database.socket LOGIN_CONF=$CLUSTER/login.conf
    start_daemon database mariadbd "${database[@]}" --skip-networking --skip-grant-tables --socket="$MYSQL_UNIX_PORT"
    (umask 077 && grep -E '^(CommunicationParameters|SlurmUser|AuthInfo)=' "$SLURM_CONF" |
        sed 's/,NoCtldInAddrAny//' >"$CLUSTER/slurmdbd.conf")
    printf '%s\n' "DbdHost=$(hostname -s)" DbdPort=$((port + 3)) "PidFile=$CLUSTER/accounting.slurm-pid" \
        StorageType=accounting_storage/mysql StorageHost=localhost >>"$CLUSTER/slurmdbd.conf"
    printf '%s\n' AccountingStorageType=accounting_storage/slurmdbd AccountingStoragePort=$((port + 3)) \
        "AccountingStorageHost=$(sed -n 's/^SlurmctldHost=.*(\(.*\))/\1/p' "$SLURM_CONF")" \
        "AccountingStoragePass=$CLUSTER/munge.socket" >>"$SLURM_CONF"
    sed -E "s/^ClusterName=.*/ClusterName=login/; s/^SlurmctldPort=.*/SlurmctldPort=$((port + 4))/
        s/^(StateSaveLocation|SlurmctldPidFile)=.*/&-login/; s/ Port=[0-9]+/ State=FUTURE/" "$SLURM_CONF" >"$LOGIN_CONF"
    eventually test -S "$MYSQL_UNIX_PORT"
    start_daemon accounting slurmdbd -D
    eventually sacctmgr list cluster
    SLURM_CONF=$LOGIN_CONF start_daemon login slurmctld -D
}

start_cluster() {
    unset "${!SLURM_@}" "${!SBATCH_@}"
    CLUSTER=$(mktemp -d)
    export CLUSTER SLURM_CONF=$CLUSTER/slurm.conf
    write_configuration
    (umask 077 && head -c 128 /dev/urandom >"$CLUSTER/munge.key")
    start_daemon munge munged --foreground --force --key-file="$CLUSTER/munge.key" \
        --socket="$CLUSTER/munge.socket" --pid-file="$CLUSTER/munge.own-pid" \
        --seed-file="$CLUSTER/munge.seed"
    eventually test -S "$CLUSTER/munge.socket"
    if [[ ${WITH_ACCOUNTING-} ]]; then start_accounting; fi
    start_daemon controller slurmctld -D
    start_node one
    start_node two
    eventually nodes_are_idle || { tail "$CLUSTER"/*.log >&2 && return 1; }
}

# The processes of this cluster's jobs on a node, each after the slurmstepd that watches it.
job_processes() {
    local file pid parent
    grep -lszxF "SLURM_CONF=$SLURM_CONF" /proc/[0-9]*/environ | while read -r file; do
        grep -qszxF "SLURMD_NODENAME=$1" "$file" || continue
        pid=${file//[^0-9]/}
        parent=$(ps -o ppid= -p "$pid") || continue
        if [[ $(ps -o comm= -p "${parent// /}") == slurmstepd ]]; then echo "${parent// /}"; fi
        echo "$pid"
    done
}

# As a power cut would: the node's daemon and its jobs end at once. The controller is then told, to
# save the minutes that it would wait for an answer.
kill_node() {
    local processes
    mapfile -t processes < <(job_processes "$1")
    # The node is marked before its jobs die, or Slurm may see them fail by themselves.
    kill -KILL "$(<"$CLUSTER/$1.pid")" 2>/dev/null || true
    scontrol update NodeName="$1" State=DOWN Reason=test
    kill -KILL "${processes[@]}" 2>/dev/null || true
}

stop_cluster() {
    scancel --user="$UID" && eventually queue_is_empty
    local name pid
    for name in one two controller login accounting database munge; do
        [[ -e $CLUSTER/$name.pid ]] || continue
        pid=$(<"$CLUSTER/$name.pid")
        if kill "$pid" 2>/dev/null; then eventually has_ended "$pid"; fi
    done
    rm -rf "$CLUSTER"
}

setup_file() { sample_data mnist "$BATS_FILE_TMPDIR/data" --size 8 && start_cluster; }
teardown_file() { stop_cluster; }
teardown() { scancel --user="$UID" && eventually queue_is_empty; }
