import type { Report } from "../model/report.js";
import type { CheckOptions } from "./options.js";

export async function check(_options: CheckOptions): Promise<Report> {
  throw new Error("not implemented");
}
