export type ErrorCode =
  | 'ERR_ARGUMENT'
  | 'ERR_DTYPE'
  | 'ERR_SHAPE'
  | 'ERR_RANGE'
  | 'ERR_OVERLAP'
  | 'ERR_DISPOSED'
  | 'ERR_CONTEXT_MISMATCH'
  | 'ERR_POINTER'
  | 'ERR_OUT_OF_MEMORY'
  | 'ERR_NO_DEVICE'
  | 'ERR_DRIVER'
  | 'ERR_CONTEXT_LOST'
  | 'ERR_COMPILE'
  | 'ERR_KERNEL_LOAD'
  | 'ERR_KERNEL'
  | 'ERR_CAPTURE'
  | 'ERR_UNSUPPORTED'
  | 'ERR_FILE';

/** Every error that Warpdock throws. Branch on `code`, which is stable; messages may improve. */
export class WarpdockError extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

WarpdockError.prototype.name = 'WarpdockError';
