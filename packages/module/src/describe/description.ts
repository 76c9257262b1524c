// What is known of a module's kernels and variables. It is plain data, which caches and generated modules store.

export interface ModuleDescription {
  readonly version: 1;
  readonly kernels: readonly KernelInfo[];
  readonly variables: readonly VariableInfo[];
  /** The names of its kernel templates. */
  readonly templates: readonly string[];
}

export interface KernelInfo {
  /** As in the source, with its namespaces and template arguments. */
  readonly name: string;
  /** As the driver knows it. */
  readonly symbol: string;
  readonly parameters: readonly ParameterInfo[];
  /** The ways in which the option `instances` wrote its name. */
  readonly aliases?: readonly string[] | undefined;
  /** The only block that it accepts, if it has one. Triton's kernels do. */
  readonly block?: readonly number[] | undefined;
}

export interface ParameterInfo {
  /** Its position, such as '#1', if the source doesn't name it. */
  readonly name: string;
  /** As the compiler spells it, such as 'float const*'. Undefined if only its size is known. */
  readonly type?: string | undefined;
  readonly bytes: number;
  /** It is an enum, and is passed as an integer. */
  readonly isEnum?: boolean | undefined;
}

export interface VariableInfo {
  readonly name: string;
  readonly symbol: string;
  readonly isConstant: boolean;
  /** Such as 'float [3][4]'. Undefined if it isn't known. */
  readonly type?: string | undefined;
}
