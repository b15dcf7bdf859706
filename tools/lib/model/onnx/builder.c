#include "model/onnx/builder.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "onnx.pb-c.h"

/* Those of ONNX 1.8, which every current runtime reads. */
constexpr int IR_VERSION = 7;
constexpr int OPERATOR_SET = 13;

struct onnx_builder {
    Onnx__Graph message;
    void **owned;
    size_t owned_count;
};

#define APPEND(items, count, item)                                \
    do {                                                          \
        (items) = reallocate(items, (count) + 1, sizeof(void *)); \
        (items)[(count)++] = (item);                              \
    } while (0)

static void *own(onnx_builder *self, void *memory) {
    APPEND(self->owned, self->owned_count, memory);
    return memory;
}

static void *new_message(onnx_builder *self, const ProtobufCMessageDescriptor *kind) {
    void *message = own(self, allocate(1, kind->sizeof_message));
    protobuf_c_message_init(kind, message);
    return message;
}

static int64_t *widened(onnx_builder *self, integers list) {
    int64_t *values = own(self, allocate(list.count, sizeof *values));
    for (int i = 0; i < list.count; i++)
        values[i] = list.values[i];
    return values;
}

onnx_builder *onnx_new(void) {
    onnx_builder *self = allocate(1, sizeof *self);
    onnx__graph__init(&self->message);
    self->message.name = "crow-nas";
    return self;
}

void onnx_free(onnx_builder *self) {
    for (size_t i = 0; i < self->message.n_node; i++) {
        free(self->message.node[i]->input);
        free(self->message.node[i]->output);
        free(self->message.node[i]->attribute);
    }
    for (size_t i = 0; i < self->owned_count; i++)
        free(self->owned[i]);
    free(self->owned);
    free(self->message.node);
    free(self->message.initializer);
    free(self);
}

float *onnx_constant(onnx_builder *self, const char *label, integers sizes, const char **name) {
    for (size_t i = 0; i < self->message.n_initializer; i++) {
        *name = self->message.initializer[i]->name;
        if (strcmp(*name, label) == 0)
            return (float *)self->message.initializer[i]->raw_data.data;
    }
    size_t bytes = sizeof(float);
    for (int i = 0; i < sizes.count; i++)
        bytes *= sizes.values[i];
    Onnx__Tensor *constant = new_message(self, &onnx__tensor__descriptor);
    *name = constant->name = own(self, text_format("%s", label));
    constant->n_dims = sizes.count;
    constant->dims = widened(self, sizes);
    constant->raw_data = (ProtobufCBinaryData){bytes, own(self, allocate(bytes, 1))};
    APPEND(self->message.initializer, self->message.n_initializer, constant);
    return (float *)constant->raw_data.data;
}

const char *onnx_apply(onnx_builder *self, const char *operation, const char *const *inputs) {
    Onnx__Node *node = new_message(self, &onnx__node__descriptor);
    node->op_type = (char *)operation;
    for (; *inputs; inputs++)
        APPEND(node->input, node->n_input, (char *)*inputs);
    char *result = own(self, text_format("%s_%zu", operation, self->message.n_node));
    APPEND(node->output, node->n_output, result);
    APPEND(self->message.node, self->message.n_node, node);
    return result;
}

static Onnx__Node *last_node(const onnx_builder *self) {
    return self->message.node[self->message.n_node - 1];
}

static Onnx__Attribute *add_attribute(onnx_builder *self, const char *name) {
    Onnx__Attribute *added = new_message(self, &onnx__attribute__descriptor);
    added->name = (char *)name;
    Onnx__Node *node = last_node(self);
    APPEND(node->attribute, node->n_attribute, added);
    return added;
}

void onnx_set(onnx_builder *self, const char *attribute, integers values) {
    Onnx__Attribute *added = add_attribute(self, attribute);
    added->n_ints = values.count;
    added->ints = widened(self, values);
}

void onnx_set_integer(onnx_builder *self, const char *attribute, int value) {
    constexpr int SINGLE_INTEGER = 2;
    Onnx__Attribute *added = add_attribute(self, attribute);
    added->type = SINGLE_INTEGER;
    added->has_i = true;
    added->i = value;
}

static Onnx__Value *value_of(onnx_builder *self, onnx_port port) {
    Onnx__Shape *sizes = new_message(self, &onnx__shape__descriptor);
    sizes->n_dim = 1 + port.sizes.count;
    sizes->dim = own(self, allocate(sizes->n_dim, sizeof(void *)));
    for (size_t i = 0; i < sizes->n_dim; i++) {
        Onnx__Dimension *size = sizes->dim[i] = new_message(self, &onnx__dimension__descriptor);
        size->dim_param = i ? nullptr : "batch";
        size->has_dim_value = i > 0;
        size->dim_value = i ? port.sizes.values[i - 1] : 0;
    }
    Onnx__Value *value = new_message(self, &onnx__value__descriptor);
    value->name = (char *)port.name;
    value->doc_string = (char *)port.description;
    value->type = new_message(self, &onnx__type__descriptor);
    value->type->tensor_type = new_message(self, &onnx__tensor_type__descriptor);
    value->type->tensor_type->shape = sizes;
    return value;
}

static bool write_message(const Onnx__Model *message, const char *path) {
    size_t size = onnx__model__get_packed_size(message);
    if (size > INT32_MAX)
        return fail("the network takes %zu bytes, and an ONNX file holds at most 2 GiB", size);
    uint8_t *bytes = allocate(size, 1);
    bool written = file_write(path, bytes, onnx__model__pack(message, bytes));
    free(bytes);
    return written;
}

bool onnx_write(onnx_builder *self, onnx_port input, onnx_port result, const metadata *about,
                const char *path) {
    last_node(self)->output[0] = (char *)result.name;
    Onnx__Graph whole = self->message;
    whole.n_input = whole.n_output = 1;
    whole.input = (Onnx__Value *[]){value_of(self, input)};
    whole.output = (Onnx__Value *[]){value_of(self, result)};

    Onnx__OperatorSet operators = ONNX__OPERATOR_SET__INIT;
    operators.version = OPERATOR_SET;
    Onnx__Model message = ONNX__MODEL__INIT;
    message.ir_version = IR_VERSION;
    message.producer_name = "crow-nas";
    message.producer_version = CROW_VERSION;
    message.graph = &whole;
    message.n_opset_import = 1;
    message.opset_import = (Onnx__OperatorSet *[]){&operators};
    for (int i = 0; i < about->count; i++) {
        Onnx__Property *property = new_message(self, &onnx__property__descriptor);
        property->key = about->entries[i].key;
        property->value = about->entries[i].value;
        APPEND(message.metadata_props, message.n_metadata_props, property);
    }
    bool written = write_message(&message, path);
    free(message.metadata_props);
    return written;
}
