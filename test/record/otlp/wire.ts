import protobuf from 'protobufjs';

/** Written from the specification's field numbers, with no use of the decoder's schema. */
const write = (tag, type, value) => Buffer.from(protobuf.Writer.create().uint32(tag)[type](value).finish());
const field = (number, ...parts) => write(number * 8 + 2, 'bytes', Buffer.concat(parts));
const pairs = (number, object) =>
  Object.entries(object).map(([key, value]) => field(number, field(1, Buffer.from(key)), field(2, wire(value))));
function wire(value) {
  if (typeof value === 'string') return field(1, Buffer.from(value));
  if (typeof value === 'boolean') return write(16, 'bool', value);
  if (typeof value === 'number')
    return Number.isInteger(value) ? write(24, 'int64', value) : write(33, 'double', value);
  return Array.isArray(value) ? field(5, ...value.map((item) => field(1, wire(item)))) : field(6, ...pairs(1, value));
}

/** An export request that holds one root span. */
export const encoded = (attributes, traceId) =>
  field(
    1,
    field(2, field(2, field(1, Buffer.from(traceId, 'hex')), field(2, Buffer.alloc(8, 1)), ...pairs(9, attributes))),
  );
