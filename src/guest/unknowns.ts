import { holesIn } from "../model/holes.js";

const ONE_TOKEN = /(^|_)(id|ids|ip|ips|ip_v4|arn|address|addresses|dns|dns_name|name)$/;

/** Whether every hole is an id, name or address: one plain word, which cannot change how the text around it parses. */
export function isInert(text: string): boolean {
  return holesIn(text).every(({ reference }) => {
    const attribute = reference?.path.findLast((step) => typeof step === "string");
    return typeof attribute === "string" && ONE_TOKEN.test(attribute);
  });
}

/** Why the first hole in the text is unknown. */
export function whyUnknown(text: string | undefined): string {
  return holesIn(text ?? "")[0]?.reason ?? "it is not known yet";
}
