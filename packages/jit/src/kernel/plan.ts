// Everything about a call that follows from its dtypes and shapes. The next call can reuse it if those are the same.
import type { DeviceBuffer, DType, Shape } from '@warpdock/core';
import {
  type DeviceModule,
  describeShape,
  lengthOf,
  type ModuleParameter,
  mismatch,
} from '@warpdock/core/extend';
import type { Extra, Program } from '../ir/program.js';
import type { Launch, Recipe } from '../layout/recipe.js';
import type { Classifier } from '../lower/signature.js';
import type { Specialised } from '../lower/specialise.js';
import { moduleFor, programKeyOf } from './cache.js';
import { prebuiltFor } from './prebuilt.js';
import { parametersOf, recipeFor } from './recipe.js';
import { isBuffer, type Method, type Request } from './request.js';
import { type Call, callOf, programOf } from './work.js';

export interface Plan {
  readonly shapes: readonly Shape[];
  readonly dtypes: readonly DType[];
  readonly classifier: Classifier;
  /** Undefined if the result has no elements. */
  readonly code: Code | undefined;
}

export interface Code {
  readonly module: DeviceModule;
  readonly moduleKey: string;
  readonly extras: readonly Extra[];
  readonly hostValues?: Program['hostValues'];
  /** Undefined if another thread built it. It then leaves no records. */
  readonly program?: Specialised;
  readonly recipe: Recipe;
  /** The lengths of the buffers that are indexed, which follow the arguments. */
  readonly lengths: readonly number[];
  /** The values of each launch's numbers, which are its last arguments. */
  readonly numbers: readonly (readonly (number | bigint)[])[];
  parametersOf(launch: number): ModuleParameter[];
}

export function planOf(method: Method, request: Request, call: Call = callOf(method, request)): Plan {
  const { context, args, outs } = request;
  const { definition, reduction } = method;
  const { classifier, resultShapes: shapes } = call;
  const codeOf = (programKey: string, recipe: Recipe): Omit<Code, 'extras' | 'parametersOf'> => {
    const moduleKey = `${programKey} ${context.device.id} ${recipe.key}`;
    return {
      module: moduleFor(context, moduleKey, recipe, method.label),
      moduleKey,
      recipe,
      lengths:
        definition.kind !== 'elementwise' ? args.filter(isBuffer).flatMap((buffer) => buffer.shape) : [],
      numbers: recipe.launches.map(({ numbers }) => Object.values(numbers)),
    };
  };

  const built = prebuiltFor(method, request, call);
  if (built) {
    const { key, source, launches, extras, parameters } = built;
    const recipe = { key, source: () => source, launches, temporaryLength: 0 };
    const code = {
      ...codeOf(programKeyOf(definition, call.signature), recipe),
      extras,
      parametersOf: () => parameters,
    };
    return { shapes, dtypes: [], classifier, code };
  }

  const { program, key } = programOf(method, request, call);
  const dtypes = program.outputs.map(({ dtype }) => dtype);
  outs.forEach((out, index) => {
    if (out)
      checkOut(method.outputSubjects[index] as string, out, dtypes[index] as DType, shapes[index] as Shape);
  });
  if (shapes.some((shape) => lengthOf(shape) === 0)) return { shapes, dtypes, classifier, code: undefined };

  const recipe = recipeFor({ ...call.work, program }, context.device);
  const code: Code = {
    ...codeOf(key, recipe),
    extras: program.extras,
    hostValues: program.hostValues,
    program,
    parametersOf: (launch) => parametersOf(definition, reduction, program, recipe.launches[launch] as Launch),
  };
  return { shapes, dtypes, classifier, code };
}

function checkOut(subject: string, out: DeviceBuffer, dtype: DType, shape: Shape): void {
  if (out.dtype !== dtype)
    throw mismatch(
      'ERR_DTYPE',
      subject,
      dtype,
      out.dtype,
      "The definition's `to` chooses the result's dtype.",
    );
  if (String(out.shape) === String(shape)) return;
  throw mismatch('ERR_SHAPE', subject, `the shape ${describeShape(shape)}`, describeShape(out.shape));
}
