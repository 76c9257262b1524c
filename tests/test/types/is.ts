type IsSame<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;

/** `is<Expected>()(value)` compiles only if the value has exactly that type. */
export declare function is<Expected>(): <Actual>(
  value: Actual,
  ...proof: IsSame<Expected, Actual> extends true ? [] : [never]
) => void;
