export interface Finding {
  /** Only a problem fails the command. */
  readonly status: 'ok' | 'note' | 'problem';
  readonly text: string;
}
