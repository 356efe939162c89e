import type { Boot } from "../model/boot.js";
import type { Machine } from "../model/machine.js";
import type { Expectations, Settings } from "../model/settings.js";

export function bootOf(_machine: Machine, _expects: Expectations, _settings: Settings): Boot {
  return { steps: [], gaps: [] };
}
