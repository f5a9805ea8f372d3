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

const {openSync, writeSync, closeSync} = fs;  // a test may replace them with mocks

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

/** Spares children that second start, which would lose their channel and their signals. */
function startChildrenWithFlags() {
    const {spawn} = childProcess.ChildProcess.prototype;
    /** @param {SpawnOptions} options */
    childProcess.ChildProcess.prototype.spawn = function(options) {
        const isNode = options.file === process.execPath ||
            (path.isAbsolute(options.file) && path.basename(options.file) === 'node' &&
             options.file !== starter && fs.existsSync(options.file));
        return spawn.call(this, !isNode ? options : {
            ...options,
            file: '/bin/sh',
            args: ['sh', starter, ...options.args.slice(1)],
            envPairs: [...options.envPairs ?? [], `PROFTOOLS_NODE=${options.file}`],
        });
    };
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
    vm.runInThisContext('0', {filename: `proftools-preload-thread-${threadId}`});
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
    const {NODE_OPTIONS, NODE_V8_COVERAGE} = process.env;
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

/**
 * Node writes its coverage before it signals itself, but not when another process signals it. A
 * listener runs only between tasks, so there is none until the main script has returned.
 */
function passOnSignals() {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
        process.prependOnceListener(signal, () => {
            if (!process.listenerCount(signal)) process.kill(process.pid, signal);
        });
    }
}

if (isMainThread && process.env.PROFTOOLS_STARTED !== String(process.pid)) startAgain();
startChildrenWithFlags();
// A worker refuses V8's flags, and programs pass these on to theirs.
if (process.execArgv[0]?.startsWith('--logfile='))
    process.execArgv.splice(0, process.execArgv.indexOf('--log-ic') + 1);
claimLog();
recordWorkers();
if (process.env.NODE_V8_COVERAGE) listOtherModules();
if (isMainThread && process.env.NODE_V8_COVERAGE) {
    spareDetails();
    process.nextTick(passOnSignals);
}
Module.syncBuiltinESMExports();
