// Runs before the program in every process and worker thread of a recorded command.
'use strict';

// The shapes that were made until now are described by another node; see built_in_maps.h.
const v8 = require('v8');
if (process.execArgv.includes('--no-log-maps-details')) v8.setFlagsFromString('--log-maps-details');

const childProcess = require('child_process');
const fs = require('fs');
const path = require('path');
const vm = require('vm');
const threads = require('worker_threads');
const Module = require('module');
const {isMainThread, threadId} = threads;

const starter = path.join(__dirname, 'node');
const logs = path.dirname(__dirname);

// A test may replace these with mocks.
const {openSync, writeSync, closeSync, readFileSync, readdirSync} = fs;
const {takeCoverage} = v8;

const ADDON_NAME = 'proftools-preload.node';

/** Gives nothing under --no-addons, in a folder that is mounted noexec, or with another C library. */
function loadAddon() {
    const module = {exports: {}};
    try {
        process.dlopen(module, path.join(__dirname, ADDON_NAME));
        return /** @type {Addon} */ (module.exports);
    } catch {
        return undefined;
    }
}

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
    // These are as the process got them. By now node has taken its channel out, and read --env-file.
    const words = readFileSync('/proc/self/cmdline');
    loadAddon()?.replaceProcess(
        Buffer.concat([Buffer.from(`/bin/sh\0${starter}\0`), words.subarray(words.indexOf(0) + 1)]),
        Buffer.concat([readFileSync('/proc/self/environ'), Buffer.from(`PROFTOOLS_NODE=${process.execPath}\0`)]));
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

/**
 * A thread that ran long enough to overflow a counter shows how long counts take. See wraps.h.
 * @param {number} mostMicroseconds
 */
function timeCounting(mostMicroseconds) {
    const leastMicroseconds = 3e6, timedShare = 0.04, turns = 1 << 20;
    if (threadMicroseconds() < leastMicroseconds) return;
    for (let i = 0; i < 3; i++) countTo(turns);  // until it is compiled
    const start = threadMicroseconds();
    markLog(`clock-${start}-0`);
    let now = start, counts = 0;
    for (; now && now < start + Math.min(start * timedShare, mostMicroseconds); now = threadMicroseconds()) {
        countTo(turns);
        counts += turns;
    }
    markLog(`clock-${now}-${counts}`);
}

/** Node writes no coverage when a signal from another process ends it. See addon/signals.c. */
function saveCountsOnSignals() {
    const addon = loadAddon(), signals = new Map([['SIGHUP', 1], ['SIGINT', 2], ['SIGTERM', 15]]);
    if (!addon) return;
    addon.join(() => {
        timeCounting(2e5);
        takeCoverage();
    });
    const {reallyExit, _fatalException: handleException, _kill: send} = process;
    process.reallyExit = status => {
        addon.leave();
        return reallyExit(status);
    };
    process._fatalException = (...args) => {
        const isHandled = handleException(...args);
        if (!isHandled) addon.leave();
        return isHandled;
    };
    process._kill = (target, signal) => {
        if ([0, process.pid, -process.pid].includes(+target)) addon.signalSelf(+target, signal);
        return send(target, signal);
    };
    if (!isMainThread) return;
    // A listener of the program's takes the signal over, and the last to go leaves it uncaught.
    /** @param {string} event */
    const catchIfUnheard = event => {
        const number = signals.get(event);
        if (number && !process.listenerCount(event)) addon.catchSignal(number);
    };
    for (const name of signals.keys()) catchIfUnheard(name);
    process.on('removeListener', catchIfUnheard);
}

/** @param {number} id @param {string} name */
function readAbout(id, name) {
    try {
        return readFileSync(`/proc/${id}/${name}`, 'latin1');
    } catch {
        return '';
    }
}

/**
 * The recorded nodes that kill(2) would reach, other than this one.
 * @param {number} target
 */
function findNodes(target) {
    /** @param {number} id */
    const groupOf = id => Number(readAbout(id, 'stat').split(') ').pop()?.split(' ')[2]);
    try {
        return [...new Set(readdirSync(logs).map(name => Number(/^v8-(\d+)-/.exec(name)?.[1])))].filter(
            id => id && id !== process.pid && (target > 0 ? id === target : groupOf(id) === -target));
    } catch {
        return [];  // the recording is over
    }
}

/**
 * Test runners end their workers with SIGKILL. A recorded one is first asked to save its counts and
 * send itself that signal, and is waited for. Gives whether there was one.
 * @param {number} target
 */
function saveBeforeKill(target) {
    const killRequest = 61, pollMilliseconds = 5, mostPolls = 6000;
    /** @param {number} id */
    const hasAddon = id => readAbout(id, 'maps').includes(ADDON_NAME);
    const asked = findNodes(target).filter(id => hasAddon(id) && !process._kill(id, killRequest));
    for (let polls = 0; polls < mostPolls && asked.some(hasAddon); polls++)
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pollMilliseconds);
    return asked.length > 0;
}

function followKills() {
    const sigkill = 9, send = process._kill, {kill} = childProcess.ChildProcess.prototype;
    process._kill = (target, signal) => {
        const hasEnded = signal === sigkill && saveBeforeKill(+target), failure = send(target, signal);
        return hasEnded ? 0 : failure;
    };
    /** @param {string | number} [signal] */
    childProcess.ChildProcess.prototype.kill = function(signal) {
        if (this.pid && (signal === sigkill || signal === 'SIGKILL')) saveBeforeKill(this.pid);
        return kill.call(this, signal);
    };
}

/** V8 has one set of counters, which whoever reads them resets, and whoever stops profiling drops. */
function guardCounters() {
    /** @param {string} means */
    const refuse = means => leaveNote(`refused-${process.pid}`, `it ${means}, which resets V8's counters\n`);
    v8.takeCoverage = v8.stopCoverage = () => {};  // as without NODE_V8_COVERAGE
    if ([...process.execArgv, process.env.NODE_OPTIONS].join(' ').includes('--experimental-test-coverage'))
        refuse('takes its own coverage, by --experimental-test-coverage');
    if (!process.features.inspector) return;
    const {prototype} = require('inspector').Session, {post} = prototype;
    /** @param {string} method @param {unknown[]} rest */
    prototype.post = function(method, ...rest) {
        if (method === 'Profiler.enable') refuse("takes its own coverage or profile, by the inspector's Profiler");
        return post.call(this, method, ...rest);
    };
}

/** The `node` script leaves the variable to --env-file, but children need this script too. */
function passOnPreload() {
    const options = process.env.NODE_OPTIONS ?? '';
    if (!options.includes('proftools-preload'))
        process.env.NODE_OPTIONS = `--require ${process.execArgv[process.execArgv.indexOf('--require') + 1]} ${options}`;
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
if (isMainThread) passOnPreload();
const isCounted = fs.existsSync(path.join(`${process.env.NODE_V8_COVERAGE}`, 'bin', ADDON_NAME));
if (isCounted) saveCountsOnSignals();
startChildrenWithFlags();
followKills();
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
if (isCounted) {
    guardCounters();
    if (!fs.existsSync(path.join(__dirname, 'tiered'))) drawOwnNumbers();
    listOtherModules();
    process.prependOnceListener('exit', () => timeCounting(Infinity));
    if (isMainThread) spareDetails();
}
Module.syncBuiltinESMExports();
