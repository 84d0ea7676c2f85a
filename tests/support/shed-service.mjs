// A protobuf service for a test's client and server, described here so that no compiler is needed.
import { create, createFileRegistry } from "@bufbuild/protobuf";
import {
  FieldDescriptorProto_Label as Label,
  FieldDescriptorProto_Type as Type,
  FileDescriptorProtoSchema,
  MethodOptions_IdempotencyLevel as Idempotency,
} from "@bufbuild/protobuf/wkt";

const types = { inputType: ".shop.Tools", outputType: ".shop.Tools" };
const names = { name: "names", jsonName: "names", number: 1, label: Label.REPEATED, type: Type.STRING };
const file = create(FileDescriptorProtoSchema, {
  name: "shop.proto",
  package: "shop",
  syntax: "proto3",
  messageType: [{ name: "Tools", field: [names] }],
  service: [
    {
      name: "Shed",
      method: [
        { name: "ListTools", ...types, options: { idempotencyLevel: Idempotency.NO_SIDE_EFFECTS } },
        { name: "WatchTools", ...types, serverStreaming: true },
      ],
    },
  ],
});

export const Shed = createFileRegistry(file, () => undefined).getService("shop.Shed");
