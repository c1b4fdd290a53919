export type ErrorCode =
  | 'usage'
  | 'cannot_read'
  | 'cannot_write'
  | 'unknown_format'
  | 'unsupported'
  | 'damaged'
  | 'too_large'
  | 'mismatch'
  | 'cancelled';

/** The parts of an error, as `sinew --json` prints them. */
export interface ErrorParts {
  code: ErrorCode;
  message: string;
  cause: string;
  remedy: string;
  file: string | null;
  line: number | null;
  byte: number | null;
  item: string | null;
}

/** What every function throws. `message` has all the parts in one. */
export class SinewError extends Error implements ErrorParts {
  override readonly name = 'SinewError';
  declare readonly code: ErrorCode;
  declare readonly cause: string;
  declare readonly remedy: string;
  declare readonly file: string | null;
  /** From 1. */
  declare readonly line: number | null;
  /** From 0. */
  declare readonly byte: number | null;
  /** Such as `accessors[3]`. */
  declare readonly item: string | null;

  constructor(parts: Pick<ErrorParts, 'code' | 'cause' | 'remedy'> & Partial<ErrorParts>) {
    super(`${parts.cause}. ${parts.remedy}`);
    Object.assign(this, { file: null, line: null, byte: null, item: null }, parts);
  }
}
