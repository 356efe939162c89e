import { expect, test } from "vitest";
import { redact } from "./credentials.js";

test.each([
  ["https://ci:hunter2@host/a.git", "https://***@host/a.git"],
  ["git+https://ci:p@ss@host:8443/a.git,v1", "git+https://***@host:8443/a.git,v1"],
  ["https://ci:ab/cd#e,f@host/a.git", "https://***@host/a.git"],
  ["https://me@example.org:ab/cd@host/a.git", "https://***@host/a.git"],
  ["https://:hunter2@host/a.git", "https://***@host/a.git"],
  ["ci:hunter2@host/a.git", "***@host/a.git"],
  ["https://glpat-short@host/a.git", "https://***@host/a.git"],
  ["https://q7Xw2LmZ9vKd4RtB8nHs:@host/a.git", "https://***@host/a.git"],
  ["https://host/a.tar.gz?ref=v1&access_token=abc", "https://host/a.tar.gz?***"],
  ["https://host/a.tar.gz?temp_url_sig=abc&temp_url_expires=1", "https://host/a.tar.gz?***"],
  ["https://host/a.tar.gz?X-Amz-Signature=abc", "https://host/a.tar.gz?***"],
])("masks %s", (address, text) => {
  expect(redact(address)).toEqual({ text, credential: expect.any(String) });
});

test.each([
  "example.site",
  "git@host:ops/a.git",
  "ssh://APKAEIBAERJR2EXAMPLE@host/a",
  "https://continuous-integration-2@host/a.git",
  "https://host:8443/@scope/a.git",
  "https://[2001:db8::1]/@scope/a.git",
  "https://host/archive.tar.gz?sha=0123456789abcdef0123456789abcdef01234567",
])("leaves %s alone", (address) => {
  expect(redact(address)).toEqual({ text: address, credential: undefined });
});
