export type Piece =
  | { readonly kind: "text"; readonly text: string; readonly quoted: boolean }
  | {
      readonly kind: "variable";
      readonly name: string;
      readonly quoted: boolean;
      readonly fallback?: Word;
      /** `${name:=fallback}`. */
      readonly keepsFallback?: boolean;
    }
  | { readonly kind: "output"; readonly script: List; readonly quoted: boolean }
  /** Arithmetic, or a parameter expansion that edits its value. */
  | { readonly kind: "computed"; readonly assigns?: readonly string[] };

export type Word = readonly Piece[];

export interface Redirect {
  /** With its descriptor, as written: ">", "2>", ">>", "<<". */
  readonly operator: string;
  /** A here-document's body arrives after the rest of its line has been read. */
  word: Word;
}

export interface SimpleCommand {
  readonly kind: "simple";
  readonly words: readonly Word[];
  /** Counted from 0. */
  readonly line: number;
}

export interface Branch {
  readonly condition: List;
  readonly body: List;
}

export type BareCommand =
  | SimpleCommand
  | { readonly kind: "group"; readonly body: List; readonly subshell: boolean }
  | { readonly kind: "if"; readonly branches: readonly Branch[]; readonly otherwise: List }
  | ({ readonly kind: "while" | "until" } & Branch)
  | { readonly kind: "for"; readonly name: string; readonly values: readonly Word[]; readonly body: List }
  | { readonly kind: "case"; readonly subject: Word; readonly bodies: readonly List[] }
  | { readonly kind: "function"; readonly name: string; readonly body: Command };

export type Command = BareCommand & { readonly redirects: readonly Redirect[] };

export interface Pipeline {
  /** How it is joined to the pipeline before it. */
  readonly after?: "&&" | "||";
  readonly negated: boolean;
  readonly commands: readonly Command[];
}

/** Statements, each a chain of pipelines joined by && and ||. */
export type List = readonly (readonly Pipeline[])[];

export class ShellSyntaxError {
  constructor(readonly line: number) {}
}

/** The word's text when it is unquoted and expands nothing, as a reserved word must be. */
export function bareText(word: Word | undefined): string | undefined {
  const piece = word?.length === 1 ? word[0] : undefined;
  return piece?.kind === "text" && !piece.quoted ? piece.text : undefined;
}

const ARITHMETIC_TARGET = /\b([A-Za-z_]\w*)\s*(?:\+\+|--|(?:[-+*/%&|^]|<<|>>)?=(?!=))|(?:\+\+|--)\s*([A-Za-z_]\w*)/g;

/** The variables that an arithmetic expression changes. */
export function assignedIn(arithmetic: string): string[] {
  return [...arithmetic.matchAll(ARITHMETIC_TARGET)].flatMap(([, before, after]) => before ?? after ?? []);
}
