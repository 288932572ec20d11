// The one place where the package's types name Protobuf-ES. A game with no messages of its own need
// not install it, so the import is allowed to fail there. Only a comment of this form is copied
// into the declarations.

// eslint-disable-next-line @typescript-eslint/ban-ts-comment
/** @ts-ignore */
export type { DescMessage, MessageInitShape, MessageShape } from "@bufbuild/protobuf";
