// The parts of node that preload.cjs uses, for the type check.

type Environment = Record<string, string | undefined>;

interface SpawnOptions {
    file: string;
    args: string[];
    envPairs?: string[];
}

interface SyncOptions {
    env?: Environment;
    shell?: boolean | string;
    stdio?: string;
}

type SyncSpawner = (file: string, args?: string[] | SyncOptions, options?: SyncOptions) =>
    {status: number | null, signal: string | null};

interface WorkerOptions {
    env?: Environment | symbol;
}

interface Bytes {
    indexOf(byte: number): number;
    subarray(start: number): Bytes;
}

/** What the files in addon/ export. */
interface Addon {
    /** `save` runs in this thread when a signal is about to end the process. */
    join(save: () => void): void;
    leave(): void;
    catchSignal(signal: number): void;
    /** Returns only if it has sent nothing. */
    signalSelf(target: number, signal: number): void;
    /** Each word ends with a NUL. Returns only on failure. */
    replaceProcess(words: Bytes, variables: Bytes): void;
}

declare const Buffer: {concat(parts: Bytes[]): Bytes, from(text: string): Bytes};
declare const __dirname: string;

declare const process: {
    argv: string[];
    env: Environment;
    execArgv: string[];
    execPath: string;
    features: {inspector: boolean};
    pid: number;
    versions: {v8: string};
    _fatalException(...args: unknown[]): boolean;
    _kill(pid: number, signal: number): number;
    dlopen(module: object, file: string): void;
    execve?(file: string, args: string[], env: Environment): never;
    exit(status: number): never;
    kill(pid: number, signal: string): void;
    listenerCount(signal: string): number;
    on(event: string, listener: (event: string) => void): void;
    reallyExit(status: number): void;
    prependOnceListener(signal: string, listener: () => void): void;
};

declare module 'child_process' {
    class ChildProcess {
        pid?: number;
        kill(signal?: string | number): boolean;
        spawn(options: SpawnOptions): number;
    }
    let spawnSync: SyncSpawner, execFileSync: SyncSpawner;
}

declare module 'fs' {
    function closeSync(file: number): void;
    function existsSync(path: string): boolean;
    function openSync(path: string, flags: string): number;
    function readFileSync(path: string): Bytes;
    function readFileSync(path: string, encoding: string): string;
    function readdirSync(path: string): string[];
    function realpathSync(path: string): string;
    function renameSync(from: string, to: string): void;
    function writeSync(file: number, text: string): number;
}

declare module 'inspector' {
    class Session {
        post(method: string, ...rest: unknown[]): unknown;
    }
}

declare module 'module' {
    const _extensions: Record<string, (module: unknown, file: string) => unknown>;
    const prototype: {load(file: string): void};
    function syncBuiltinESMExports(): void;
}

declare module 'path' {
    function basename(path: string): string;
    function dirname(path: string): string;
    function isAbsolute(path: string): boolean;
    function join(...parts: string[]): string;
}

declare module 'perf_hooks' {
    const performance: {nodeTiming: {idleTime: number}};
}

declare module 'v8' {
    let takeCoverage: () => void, stopCoverage: () => void;
    function setFlagsFromString(flags: string): void;
}

declare module 'vm' {
    let createContext: (...args: unknown[]) => object;
    function runInThisContext(code: string, options: {filename: string}): unknown;
}

declare module 'worker_threads' {
    const isMainThread: boolean;
    const threadId: number;
    let Worker: new (file: unknown, options?: WorkerOptions) => object;
}
