// What the server answers. The Go types of the same names say what the fields mean.

interface SpecFile { path: string; text: string; version: string; crlf: boolean }
interface Beginning { app: string; path: string; folder: string; files: Record<string, string[]>; strategies: string[] }

interface Problem { file: string; line: number; column: number; message: string; warning: boolean }
interface Outline {
  summary: string; names: string[]; widgets: { name: string; instances: string[] }[]; actions: string[];
  app: string; ends: Record<string, number | undefined>; unread: string[];
  defaults: Record<string, string | undefined>; only: string[];
}
interface Checked { problems: Problem[]; outline: Outline | null }

interface TreeNode { parent: number; role: string; label?: string; detail?: string; hidden?: boolean; plain?: boolean; box: number[]; layer?: number }
interface ShownTree { id: string; source: string; size: number[]; nodes: TreeNode[] }
interface Showing { claim: string; always: boolean; after: string }
interface Details { properties: string[][]; selector: string; index: number; secret: boolean; name: string; app: string; verb: string; shows: Showing | null }

interface Offer { action: string; events: { event: string; guess: boolean }[]; more: boolean; error: string; unknown: boolean }
interface Composed { steps: { event: string; expected: string[] | null; error: string; guess: boolean }[]; offers: Offer[]; blind: boolean }

interface Check { kind: string; ok: boolean; message: string; what?: string; expected?: unknown; actual?: unknown; cause?: string }
interface LiveStep { number: number; event?: string; ok: boolean; pre?: Check[]; do?: Check[]; post?: Check[] }
interface LiveString { title: string; events: number; red: boolean; verdict: string; note: string }
interface Failure { events: string[] | null; original_length: number; checks: Check[]; title: string; repeated: number; replays: number; repeat?: string }
interface Result {
  verdict: string; steps: number; seconds: number; elapsed_seconds?: number; string_count: number; failures: Failure[]; command?: string;
  untested?: { kind: string; name: string; reason: string }[]; warnings?: { message: string }[];
  regressions?: { file: string; status: string }[];
}
interface Run {
  title: string; passed: number; failed: number; strings: LiveString[]; following: string; steps: LiveStep[];
  result: Result | null; report: string; version: string; unread: string[]; compares: boolean;
}
interface Drafted { text: string; summary: string[] | null }
interface Status {
  id: number; path: string; kind: string; running: boolean; stopped: boolean; error: string; phase: string; steps: number; listening: boolean;
  run: Run | null; draft: Drafted | null;
  /** The page sets it while guispec does not answer. */
  lost?: boolean;
}

interface Answers {
  start: Beginning; open: SpecFile; read: SpecFile; save: SpecFile; check: Checked; format: string; app: string;
  snapshot: Status; load: ShownTree; tree: ShownTree | null; widget: Details; search: { nodes: number[]; error: string };
  possible: Composed; run: Status; draft: Status; task: Status; stop: object; record: Status; done: object; action: string[];
}
