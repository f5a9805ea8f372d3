// Runs before the program in every process and worker thread of a recorded command.
'use strict';

const childProcess = require('child_process');
const fs = require('fs');
const path = require('path');
const v8 = require('v8');
const vm = require('vm');
const threads = require('worker_threads');
const Module = require('module');
const {isMainThread, threadId} = threads;

const starter = path.join(__dirname, 'node');
const logs = path.dirname(__dirname);

const {openSync, writeSync, closeSync, readFileSync} = fs;  // a test may replace them with mocks

/**
 * Appends to a file for the recorder.
 * @param {string} name
 * @param {string} text
 */
function leaveNote(name, text) {
    try {
        const file = openSync(path.join(logs, name), 'a');
        writeSync(file, text);
        closeSync(file);
    } catch {
        // The recording is over, or its folder is full, which the recorder finds out itself.
    }
}

/** This node was started by its path, and so without the flags. Only a new process can have them. */
function startAgain() {
    const given = fs.readFileSync('/proc/self/cmdline', 'utf8').split('\0').slice(1, -1);
    const env = {...process.env, PROFTOOLS_NODE: process.execPath};
    if (process.execve) process.execve('/bin/sh', ['sh', starter, ...given], env);
    const result = childProcess.spawnSync('/bin/sh', [starter, ...given], {env, stdio: 'inherit'});
    if (result.signal) process.kill(process.pid, result.signal);
    process.exit(result.status ?? 1);
}

/** @param {unknown} file */
function isPathOfNode(file) {
    return file === process.execPath || (typeof file === 'string' && path.isAbsolute(file) &&
        path.basename(file) === 'node' && file !== starter && fs.existsSync(file));
}

/** Spares children that second start, which would lose their channel and their signals. */
function startChildrenWithFlags() {
    const {spawn} = childProcess.ChildProcess.prototype;
    /** @param {SpawnOptions} options */
    childProcess.ChildProcess.prototype.spawn = function(options) {
        return spawn.call(this, !isPathOfNode(options.file) ? options : {
            ...options,
            file: '/bin/sh',
            args: ['sh', starter, ...options.args.slice(1)],
            envPairs: [...options.envPairs ?? [], `PROFTOOLS_NODE=${options.file}`],
        });
    };
}

/**
 * A child that is waited for does not pass through the function above. With an environment of its
 * own it is not recorded, and it may be gone before the recorder looks at it.
 */
function followAwaitedChildren() {
    for (const name of /** @type {const} */ (['spawnSync', 'execFileSync'])) {
        const original = childProcess[name];
        childProcess[name] = function(...args) {
            const escapes = startsUnrecordedNode(...args);
            let outcome;
            try {
                return outcome = original.apply(this, escapes ? args : withFlags(...args));
            } catch (error) {
                throw outcome = error;
            } finally {
                // Only execFileSync's result has no process id, and it means that the child ran.
                const id = /** @type {{pid?: number}} */ (outcome)?.pid;
                if (escapes && (id ?? !(outcome instanceof Error))) leaveNote(`unrecorded-${process.pid}`, '');
            }
        };
    }
}

/**
 * @param {Parameters<SyncSpawner>} args
 * @returns {Parameters<SyncSpawner>}
 */
function withFlags(...args) {
    const [file, words, options] = args;
    if (!isPathOfNode(file) || !Array.isArray(words) || options?.shell) return args;
    const env = {...options?.env ?? process.env, PROFTOOLS_NODE: file};
    return ['/bin/sh', [starter, ...words], {...options, env}];
}

/** @param {unknown} file @param {string[] | SyncOptions} [words] @param {SyncOptions} [options] */
function startsUnrecordedNode(file, words, options) {
    if (!Array.isArray(words)) [words, options] = [[], words ?? options];
    const env = options?.env ?? process.env;
    if (typeof file !== 'string' || options?.shell || ['-v', '--version', '--help'].includes(words[0]) ||
        [env.NODE_OPTIONS, ...words].some(text => `${text}`.includes('proftools-preload')))
        return false;
    if (file !== 'node') return file === process.execPath;
    const found = `${env.PATH ?? '/usr/bin:/bin'}`.split(':').map(folder => path.join(folder, file))
                      .find(candidate => fs.existsSync(candidate));
    return found !== undefined && fs.realpathSync(found) === process.execPath;
}

/** @param {string} name */
function markLog(name) {
    vm.runInThisContext('0', {filename: `proftools-preload-${name}`});
}

/**
 * V8 names a log after its isolate's address, which a later thread may get again. The empty script
 * puts the thread's number in the log, which pairs it with its coverage.
 */
function claimLog() {
    const own = fs.readdirSync(logs).filter(name => name.endsWith(`-${process.pid}-log`));
    own.forEach((name, number) => {
        try {
            fs.renameSync(path.join(logs, name),
                          path.join(logs, `v8-${process.pid}-${threadId}-${number}`));
        } catch {
            // Another thread has renamed it.
        }
    });
    markLog(`thread-${threadId}`);
    markLog(`program-${process.execPath}`);  // to parse the scripts with
}

let logsDetails = true, hasWorkers = false;

/** @param {boolean} wanted */
function setDetails(wanted) {
    wanted ||= hasWorkers;  // the flag is the whole process's
    if (wanted !== logsDetails) v8.setFlagsFromString(`--${wanted ? '' : 'no-'}log-maps-details`);
    logsDetails = wanted;
}

/**
 * @template {(...args: any[]) => unknown} F
 * @param {F} original
 * @param {(...args: Parameters<F>) => boolean} wantsDetails
 */
function withDetails(original, wantsDetails) {
    return /** @type {F} */ (/** @this {unknown} @param {Parameters<F>} args */ function(...args) {
        const before = logsDetails;
        setDetails(wantsDetails(...args));
        try {
            return original.apply(this, args);
        } finally {
            setDetails(before);
        }
    });
}

/**
 * V8 lists all of a shape's properties each time that one is added, and all shapes again for each
 * new context. For packages with hundreds of exports that is most of the time of a recording.
 */
function spareDetails() {
    Module.prototype.load = withDetails(Module.prototype.load, file => !file.includes('/node_modules/'));
    vm.createContext = withDetails(vm.createContext, () => false);
}

/** V8's log has the source of each script, but nothing of JSON modules and addons. */
function listOtherModules() {
    for (const extension of ['.json', '.node']) {
        const load = Module._extensions[extension];
        Module._extensions[extension] = function(module, file) {
            const result = load.call(this, module, file);
            leaveNote(`modules-${process.pid}`, `${file}\0`);
            return result;
        };
    }
}

/** A worker with an environment of its own would not run this script, nor be counted. */
function recordWorkers() {
    const {NODE_OPTIONS, NODE_V8_COVERAGE = ''} = process.env;
    threads.Worker = class Worker extends threads.Worker {
        /** @param {unknown} file @param {WorkerOptions} [options] */
        constructor(file, options) {
            const env = options?.env;
            hasWorkers = true;
            setDetails(true);
            super(file, !env || typeof env !== 'object' ? options : {
                ...options,
                env: {...env, NODE_OPTIONS: `${NODE_OPTIONS} ${env.NODE_OPTIONS ?? ''}`, NODE_V8_COVERAGE},
            });
        }
    };
}

/** This thread's time on a processor, or 0 if that cannot be read. */
function threadMicroseconds() {
    try {
        const fields = readFileSync('/proc/thread-self/stat', 'latin1').split(') ').pop()?.split(' ') ?? [];
        return (Number(fields[11]) + Number(fields[12])) * 10000 || 0;
    } catch {
        return 0;
    }
}

/**
 * Each turn makes one count.
 * @param {number} turns
 */
function countTo(turns) {
    while (turns-- > 0);
}

/** A thread that ran long enough to overflow a counter shows how long counts take. See wraps.h. */
function timeCounting() {
    const leastMicroseconds = 3e6, timedShare = 0.04, turns = 1 << 20;
    if (threadMicroseconds() < leastMicroseconds) return;
    for (let i = 0; i < 3; i++) countTo(turns);  // until it is compiled
    const start = threadMicroseconds();
    markLog(`clock-${start}-0`);
    let now = start, counts = 0;
    for (; now && now < start * (1 + timedShare); now = threadMicroseconds()) {
        countTo(turns);
        counts += turns;
    }
    markLog(`clock-${now}-${counts}`);
}

/**
 * Node writes its coverage before it signals itself, but not when another process signals it. A
 * listener runs only between tasks, so there is none until the main script has returned.
 */
function passOnSignals() {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
        process.prependOnceListener(signal, () => {
            if (process.listenerCount(signal)) return;
            timeCounting();
            process.kill(process.pid, signal);
        });
    }
}

/**
 * Only one process of the recording gets true.
 * @param {string} name
 */
function claim(name) {
    try {
        closeSync(openSync(path.join(__dirname, `claim-${name}`), 'wx'));
        return true;
    } catch (error) {
        return /** @type {{code?: string}} */ (error).code !== 'EEXIST';
    }
}

/**
 * --predictable gives all the same Math.random(), and so the same temporary names and ports. A later
 * process gets its seed from the name of its script, which repeats in whatever order they start.
 */
function drawOwnNumbers() {
    // The flag is the whole process's, so a thread starts further along the sequence instead.
    for (let skipped = threadId * 10007; skipped > 0; skipped--) Math.random();
    if (!isMainThread || claim('first')) return;
    let seed = 1;
    for (const letter of path.basename(process.argv[1] ?? '')) seed = (seed * 31 + letter.charCodeAt(0)) % 1e9;
    do seed++; while (!claim(`seed-${seed}`));
    v8.setFlagsFromString(`--random-seed=${seed}`);
}

/** Before V8 14 the log has no lines for the code of the baseline compiler, but it has for bytecode. */
function keepLinesInSamples() {
    if (parseInt(process.versions.v8) < 14) v8.setFlagsFromString('--no-sparkplug');
}

/** Node blocks the sampling signal while its event loop waits, but it keeps the total itself. */
function noteTimes() {
    const {nodeTiming} = require('perf_hooks').performance;
    process.prependOnceListener('exit', () => {
        markLog(`idle-${Math.round(nodeTiming.idleTime * 1000)}`);
        markLog(`busy-${threadMicroseconds()}`);
    });
    markLog(`started-${threadMicroseconds()}`);
}

if (isMainThread && process.env.PROFTOOLS_STARTED !== String(process.pid)) startAgain();
startChildrenWithFlags();
// A worker refuses V8's flags, and programs pass these on to theirs.
if (process.execArgv[0]?.startsWith('--logfile='))
    process.execArgv.splice(0, process.execArgv.indexOf('--log-source-code') + 1);
claimLog();
if (fs.existsSync(path.join(__dirname, 'sampled'))) {
    if (isMainThread) keepLinesInSamples();
    noteTimes();
}
recordWorkers();
followAwaitedChildren();
if (process.env.NODE_V8_COVERAGE) {
    if (!fs.existsSync(path.join(__dirname, 'tiered'))) drawOwnNumbers();
    listOtherModules();
    process.prependOnceListener('exit', timeCounting);
}
if (isMainThread && process.env.NODE_V8_COVERAGE) {
    spareDetails();
    process.nextTick(passOnSignals);
}
Module.syncBuiltinESMExports();
