/** Brackets, blocks, templates and chained operators around one token. The parser's stack overflows near 1,000. */
export const MAX_NESTING = 200;
export const MAX_MODULE_DEPTH = 32;
export const MAX_MODULE_CALLS = 20_000;
/** Resource and module instances in a configuration that has no plan. */
export const MAX_INSTANCES = 200_000;
/** What checking one of them takes, roughly. */
export const BYTES_PER_INSTANCE = 4096;
/** Locals, variables, outputs, arguments and template files that wait on one another at once. */
export const MAX_REFERENCE_DEPTH = 250;
/** A step is one expression node, one element or `CHARACTERS_PER_STEP` of text. */
export const MAX_STEPS_PER_DEFINITION = 5_000_000;
export const MAX_STEPS = 30_000_000;
export const CHARACTERS_PER_STEP = 16;
/** What building these costs beyond their elements, so that steps bound memory as well as time. */
export const STEPS_PER_MAP = 12;
export const STEPS_PER_LIST = 4;
export const STEPS_PER_FRACTION = 50;
/** In steps, counting a shared part each time that it appears. */
export const MAX_VALUE_SIZE = 4_000_000;
export const MAX_STRING_LENGTH = 16 * 1024 * 1024;
/** Binary digits either side of the point. */
export const MAX_NUMBER_BITS = 4096;
/** Of a regular expression or a glob. */
export const MAX_PATTERN_LENGTH = 4096;
/** Matching costs a regular expression's compiled size times the text's length. */
export const REGEX_WORK_PER_STEP = 4;
export const MAX_GLOB_ALTERNATIVES = 256;
