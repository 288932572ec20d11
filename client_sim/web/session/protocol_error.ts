/** The server has broken the protocol. It ends the connection, and never leaves the library. */
export class ProtocolError extends Error {}
