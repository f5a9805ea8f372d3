// Parses scripts for parser.c. Each line of input is a source, escaped as in V8's log. Each line of
// output is its tree in the form that source.h describes, or is empty if it cannot be parsed.
// The log escapes commas, so a line that starts with one is no source. It names a folder of logs to
// read ahead in, and its answer is empty.
'use strict';

const fs = require('fs');
const acorn = require('internal/deps/acorn/acorn/dist/acorn');

// As enum token_flag and enum region_kind in source.h.
const WORD = 1, LITERAL = 2, PROPERTY = 4, AFTER_BREAK = 8, CALL = 16, ARRAY_LOOP = 32, HANDED = 64,
      NAMED = 128, PARAMETERS = 256, INVARIANT = 512;
const CLASS = 0, LOOP_TEST = 1, DO_TEST = 2, ITERATION = 3, CHAIN_TAIL = 4, UNCOUNTED = 5;

const arrayLoops = new Set(['forEach', 'map', 'flatMap', 'filter', 'reduce', 'reduceRight', 'some', 'every',
                            'find', 'findIndex', 'findLast', 'findLastIndex']);

/** Node 20 also runs `import a from 'a.json' assert {...}`, the older spelling of `with`. */
class Parser extends acorn.Parser {
    parseWithClause() {
        if (this.isContextual('assert') && !this.canInsertSemicolon()) this.type = acorn.tokTypes._with;
        return super.parseWithClause();
    }
}

/** The tokens of a script, and what is noted about each. */
class Tree {
    /** @param {string} text @param {string} sourceType */
    constructor(text, sourceType) {
        this.text = text;
        /** @type {Token[]} */ this.tokens = [];
        /** @type {number[][]} */ this.regions = [];
        /** @type {number[]} The brackets that are open. */ this.open = [];
        /** @type {number[]} */ const breaks = [];
        this.isInTemplate = false;
        this.root = Parser.parse(text, {
            ecmaVersion: 'latest', sourceType, preserveParens: true, allowHashBang: true,
            allowReturnOutsideFunction: true, checkPrivateFields: false,
            onToken: token => this.addToken(token), onInsertedSemicolon: offset => breaks.push(offset),
        });
        for (const offset of breaks) {
            const next = this.tokens[this.numberAt(offset)];
            if (next && !text.endsWith('return', offset)) next.flags |= AFTER_BREAK;
        }
    }

    /**
     * A template's text is one token with the marks around it.
     * @param {AcornToken} token
     */
    addToken({type: {label, keyword}, start, end}) {
        const {tokens, open} = this, number = tokens.length;
        const isText = label === 'template' || label === 'invalidTemplate';
        if (isText || this.isInTemplate) {
            Object.assign(tokens[number - 1], {end, flags: LITERAL});
            this.isInTemplate = isText;
            if (label === '${') open.push(number - 1);
        } else if (label !== 'eof') {
            const flags = keyword || label === 'name' || label === 'privateId' ? WORD :
                label === 'string' || label === 'num' || label === 'regexp' ? LITERAL : 0;
            const link = label === ')' || label === ']' || label === '}' ? open.pop() ?? number : number;
            tokens.push({start, end, flags, operations: 0, link, bracket: open.length ? open[open.length - 1] : -1});
            if (label === '(' || label === '[' || label === '{') open.push(number);
        }
    }

    /**
     * The first token that ends after the offset.
     * @param {number} offset
     */
    numberAt(offset) {
        let low = 0, high = this.tokens.length;
        while (low < high) {
            const middle = (low + high) >>> 1;
            if (this.tokens[middle].end <= offset) low = middle + 1;
            else high = middle;
        }
        return low;
    }

    /** @param {number} offset */
    at(offset) {
        return this.tokens[this.numberAt(offset)];
    }

    /** @param {number} offset @param {number} flag @param {number} [linked] an offset too */
    mark(offset, flag, linked = offset) {
        const token = this.at(offset);
        token.flags |= flag;
        token.link = this.numberAt(linked);
    }

    /** @param {number} kind @param {number} start @param {number} end @param {number} anchor @param {number} [body] */
    addRegion(kind, start, end, anchor, body = anchor) {
        this.regions.push([kind, ...[start, end, anchor, body].map(offset => this.numberAt(offset))]);
    }

    toString() {
        let last = 0, text = `${this.tokens.length} ${this.regions.length}`;
        this.tokens.forEach(({start, end, flags, operations, link}, number) => {
            text += ` ${start - last} ${end - start} ${flags} ${operations} ${link - number}`;
            last = end;
        });
        this.regions.sort((a, b) => a[1] - b[1] || b[2] - a[2]);
        return [text, ...this.regions.flat()].join(' ');
    }
}

/**
 * What a function has read on every way to the present place. V8 keeps such a value, so `p.x * p.x`
 * costs what it does with `const {x} = p`.
 */
class Reads {
    constructor() {
        /** @type {Map<string, number>} How often each variable or ".property" was assigned. */
        this.versions = new Map();
        /** @type {Set<string>} */ this.known = new Set();
        /** @type {string[]} The same, in order. */ this.order = [];
    }

    /** @param {string} name */
    assign(name) {
        this.versions.set(name, (this.versions.get(name) ?? 0) + 1);
    }

    /**
     * The same text for two paths, such as `a.b[i]`, only if they have the same value. Else empty.
     * @param {Syntax} node
     * @returns {string}
     */
    identify(node) {
        if (node.type === 'ThisExpression') return 'this';
        if (node.type === 'Literal') return node.raw;
        if (node.type === 'Identifier') return `${node.name}@${this.versions.get(node.name) ?? 0}`;
        if (node.type !== 'MemberExpression') return '';
        const object = this.identify(node.object), name = slotOf(node);
        const key = node.computed ? this.identify(node.property) : name;
        return object && key && `${object}[${key}]${this.versions.get(name) ?? 0}`;
    }

    /** @param {string} path */
    isNew(path) {
        if (!path) return true;
        if (this.known.has(path)) return false;
        this.known.add(path);
        this.order.push(path);
        return true;
    }

    /** @param {number} count how many to keep */
    forget(count) {
        for (const path of this.order.splice(count)) this.known.delete(path);
    }
}

/** @param {Syntax} member */
function slotOf(member) {
    return member.computed ? '[]' : `.${member.property.name}`;
}

/**
 * The `f` of `f` or `a.b.f`.
 * @param {Syntax} node
 */
function lastName(node) {
    if (node.type === 'MemberExpression') return node.computed ? undefined : node.property;
    return node.type === 'Identifier' ? node : undefined;
}

/** @param {Syntax | null} node */
function isFunction(node) {
    return node?.type === 'FunctionExpression' || node?.type === 'ArrowFunctionExpression';
}

/**
 * Notes the structure and the operations. A method that is named after a type of node handles it.
 * Branches are free and their comparisons are not, so `if`, `&&`, `?:` and `continue` cost alike.
 */
class Walker {
    /** @param {Tree} tree */
    constructor(tree) {
        this.tree = tree;
        this.reads = new Reads();
        /** @type {{token: Token, node: Syntax, path: string}[] | undefined} In a loop's test. */
        this.tested = undefined;
    }

    /** @param {Syntax | null | undefined} node */
    walk(node) {
        if (!node) return;
        const handle = /** @type {Record<string, any>} */ (this)[node.type];
        if (handle) handle.call(this, node);
        else this.walkChildren(node);
    }

    /** @param {Syntax} node */
    walkChildren(node) {
        for (const child of Object.values(node)) {
            if (Array.isArray(child)) child.forEach(item => this.walk(item));
            else if (child?.type) this.walk(child);
        }
    }

    /**
     * For code that may not run.
     * @param {(Syntax | null)[]} nodes
     */
    walkBranch(...nodes) {
        const count = this.reads.order.length;
        for (const node of nodes) this.walk(node);
        this.reads.forget(count);
    }

    /** @param {number} offset */
    charge(offset, operations = 1) {
        this.tree.at(offset).operations += operations;
    }

    /**
     * @param {Syntax | null} target of an assignment or a declaration
     * @returns {void}
     */
    assign(target) {
        switch (target?.type) {
        case 'Identifier': return this.reads.assign(target.name);
        case 'MemberExpression':
            this.walkParts(target);
            this.charge(target.object.end);
            return this.reads.assign(slotOf(target));
        case 'ObjectPattern':
        case 'ArrayPattern':
            for (const part of (target.properties ?? target.elements).filter(Boolean)) {
                this.charge(target.start);
                if (part.computed) this.walk(part.key);
                this.assign(part.type === 'Property' ? part.value : part);
            }
            return;
        case 'AssignmentPattern':
            this.tree.addRegion(UNCOUNTED, target.right.start, target.end, target.left.end);
            this.nameAfter(target.left, target.right);
            this.walkBranch(target.right);
            return this.assign(target.left);
        case 'RestElement': return this.assign(target.argument);
        case 'ParenthesizedExpression': return this.assign(target.expression);
        case 'VariableDeclaration': return this.assign(target.declarations[0].id);
        }
    }

    /**
     * A function or a class takes the name that it is assigned to.
     * @param {Syntax} target @param {Syntax | null} value
     */
    nameAfter(target, value) {
        if (value?.type === 'ClassExpression' && !value.id && lastName(target))
            this.tree.addRegion(CLASS, value.start, value.end, target.end - 1);
        if (!value || !isFunction(value)) return;
        let first = target;
        while (first.type === 'MemberExpression' && !first.computed) first = first.object;
        const isPath = first.end === first.start + (first.name ?? first.raw ?? 'this').length;
        this.tree.mark(value.start, NAMED, isPath ? first.start : value.start);
    }

    /** @param {Syntax} node @param {number} [head] where a method starts */
    walkFunction(node, head = node.start) {
        const {tree, reads, tested} = this, first = tree.at(head), bracket = first.bracket;
        if (node.id) first.flags |= NAMED;
        if (!(first.flags & NAMED) && tree.tokens[bracket]?.flags & CALL && tree.tokens[bracket - 1].flags & WORD)
            first.link = bracket - 1;
        if (node.type !== 'ArrowFunctionExpression')
            tree.mark(tree.tokens[tree.tokens[tree.numberAt(node.body.start) - 1].link].start, PARAMETERS, head);
        this.reads = new Reads();
        this.tested = undefined;
        for (const parameter of node.params) this.assign(parameter);
        this.walk(node.body);
        this.reads = reads;
        this.tested = tested;
    }

    /** @param {Syntax} node a member of an object or a class */
    walkMember(node) {
        const {tree} = this;
        if (node.computed) this.walk(node.key);
        if (node.type === 'MethodDefinition' || node.method || node.kind === 'get' || node.kind === 'set') {
            const head = tree.tokens[tree.numberAt(node.start) + (node.static ? 1 : 0)];
            for (const token of node.computed ? [] : [tree.at(node.start), head]) token.flags |= NAMED;
            return this.walkFunction(node.value, head.start);
        }
        if (node.type !== 'Property' || isFunction(node.value)) this.nameAfter(node.key, node.value);
        this.walk(node.value);
    }

    /** @param {Syntax} node */
    walkClass(node) {
        this.tree.at(node.start).flags |= NAMED;
        if (node.id) this.tree.addRegion(CLASS, node.start, node.end, node.id.start);
        this.walkBranch(node.superClass, node.body);
    }

    /** @param {Syntax} member */
    walkParts(member) {
        this.walk(member.object);
        if (member.computed) this.walk(member.property);
        else this.tree.at(member.property.start).flags |= PROPERTY;
    }

    /**
     * The `list.length` of a test is read once if the loop assigns to no part of it.
     * @param {Syntax} node @param {number} kind
     */
    walkLoop(node, kind) {
        const {tree, reads} = this, {test, update, body} = node;
        this.walk(node.init);
        tree.addRegion(kind, (test ?? update ?? body).start, (update ?? test)?.end ?? body.start, node.start, body.start);
        this.reads = new Reads();
        const tested = this.tested = /** @type {NonNullable<Walker['tested']>} */ ([]);
        this.walk(test);
        this.tested = undefined;
        this.walkBranch(body);
        this.walk(update);
        for (const read of tested.filter(each => each.path && each.path === this.reads.identify(each.node)))
            tree.mark(read.token.start, INVARIANT, node.start);
        this.leaveLoop(reads);
    }

    /** @param {Syntax} node */
    walkIteration(node) {
        const {reads} = this;
        this.walk(node.right);
        this.tree.addRegion(ITERATION, node.left.start, node.left.end, node.start, node.body.start);
        this.reads = new Reads();
        this.assign(node.left);
        this.walk(node.body);
        this.leaveLoop(reads);
    }

    /** @param {Reads} outer */
    leaveLoop(outer) {
        for (const name of this.reads.versions.keys()) outer.assign(name);
        this.reads = outer;
    }

    /**
     * A method is a constant to V8, so `a.f()` costs what `f()` does.
     * @param {Syntax} node
     */
    walkCall(node) {
        const {tree} = this, {callee} = node, isMethod = callee.type === 'MemberExpression';
        const open = tree.tokens[tree.numberAt(callee.end) + (node.optional ? 1 : 0)];
        let name = lastName(callee);
        if (isMethod) this.walkParts(callee);
        else this.walk(callee);
        if (isMethod && callee.computed) this.charge(callee.object.end);
        if (node.end === callee.end) return;  // `new Thing`
        if (isMethod && (name?.name === 'call' || name?.name === 'apply')) name = lastName(callee.object);
        tree.mark(open.start, CALL, name?.start);
        if (isMethod && name === callee.property && arrayLoops.has(name.name) && node.arguments.length) {
            const handed = lastName(node.arguments[0]);
            open.flags |= ARRAY_LOOP;
            if (handed) tree.mark(node.arguments[0].start, HANDED, handed.start);
        }
        for (const argument of node.arguments) this.walk(argument);
    }

    /** @param {Syntax} node @param {number} offset of its operator */
    walkOperation(node, offset) {
        this.charge(offset);
        this.walkChildren(node);
    }

    /** @param {Syntax} node */
    MemberExpression(node) {
        const token = this.tree.at(node.object.end), path = this.reads.identify(node);
        this.walkParts(node);
        if (!this.reads.isNew(path)) return;
        token.operations++;
        this.tested?.push({token, node, path});
    }

    /**
     * V8 counts the `?.b` of `a?.b.c()`, but not the rest.
     * @param {Syntax} node
     */
    ChainExpression(node) {
        for (let step = node.expression, inner; (inner = step.object ?? step.callee); step = inner) {
            if (step.optional) this.tree.addRegion(CHAIN_TAIL, step.end, node.end, inner.end);
        }
        this.walkBranch(node.expression);
    }

    /** @param {Syntax} node */
    AssignmentExpression(node) {
        const {left, right, operator} = node;
        this.nameAfter(left, right);
        if (operator !== '=') this.walk(left);
        if (['??=', '||=', '&&='].includes(operator)) {
            this.tree.addRegion(UNCOUNTED, left.end, node.end, left.start);
            if (left.type === 'MemberExpression') this.charge(left.end);
            this.walkBranch(right);
            return this.reads.assign(left.type === 'MemberExpression' ? slotOf(left) : left.name);
        }
        if (operator !== '=') this.charge(left.end);
        this.walk(right);
        this.assign(left);
    }

    /** @param {Syntax} node */
    UpdateExpression(node) {
        this.walkOperation(node, node.prefix ? node.start : node.argument.end);
        this.assign(node.argument);
    }

    /** @param {Syntax} node */
    VariableDeclarator(node) {
        this.nameAfter(node.id, node.init);
        this.walk(node.init);
        this.assign(node.id);
    }

    /** @param {Syntax} node */
    UnaryExpression(node) {
        if (node.operator !== '!' && node.argument.type !== 'Literal') this.charge(node.start);
        this.walk(node.argument);
    }

    /**
     * As many as the "+" that would join its pieces.
     * @param {Syntax} node
     */
    TemplateLiteral(node) {
        const texts = node.quasis.filter(/** @param {Syntax} text */ text => text.end > text.start).length;
        if (node.expressions.length) this.charge(node.start, Math.max(node.expressions.length + texts - 1, 1));
        for (const expression of node.expressions) this.walk(expression);
    }

    /** @param {Syntax} node */
    ObjectExpression(node) {
        this.charge(node.start, node.properties.length);
        this.walkChildren(node);
    }

    /** @param {Syntax} node */
    IfStatement(node) {
        this.walk(node.test);
        this.walkBranch(node.consequent);
        this.walkBranch(node.alternate);
    }

    /**
     * V8 names the last function of `f = test ? one : other` after the `f`.
     * @param {Syntax} node
     */
    ConditionalExpression(node) {
        if (isFunction(node.alternate)) this.tree.at(node.alternate.start).flags |= NAMED;
        this.IfStatement(node);
    }

    /** @param {Syntax} node */
    LogicalExpression(node) {
        this.walk(node.left);
        this.walkBranch(node.right);
    }

    /**
     * V8 compares with each case in turn, as `else if` does, unless enough are integers for a table.
     * @param {Syntax} node
     */
    SwitchStatement(node) {
        const leastInTable = 6, cases = /** @type {Syntax[]} */ (node.cases);
        const isTable = cases.filter(each => Number.isInteger(each.test?.value)).length >= leastInTable;
        const labels = cases.filter(each => each.test).length;
        let passed = 0;
        this.charge(node.start);
        this.walk(node.discriminant);
        for (const each of cases) {
            const tests = each.test ? ++passed : labels;
            if (!isTable && tests && each.consequent.length) this.charge(each.start, tests - 1);
            this.walkBranch(each);
        }
    }

    /** @param {Syntax} node */
    NewExpression(node) {
        this.charge(node.start);
        this.walkCall(node);
    }

    /** @param {Syntax} node */ CallExpression(node) { this.walkCall(node); }
    /** @param {Syntax} node */ CatchClause(node) { this.walkBranch(node.body); }
    /** @param {Syntax} node */ BinaryExpression(node) { this.walkOperation(node, node.left.end); }
    /** @param {Syntax} node */ ArrayExpression(node) { this.walkOperation(node, node.start); }
    /** @param {Syntax} node */ SpreadElement(node) { this.walkOperation(node, node.start); }
    /** @param {Syntax} node */ AwaitExpression(node) { this.walkOperation(node, node.start); }
    /** @param {Syntax} node */ YieldExpression(node) { this.walkOperation(node, node.start); }
    /** @param {Syntax} node */ ThrowStatement(node) { this.walkOperation(node, node.start); }
    /** @param {Syntax} node */ ForStatement(node) { this.walkLoop(node, LOOP_TEST); }
    /** @param {Syntax} node */ WhileStatement(node) { this.walkLoop(node, LOOP_TEST); }
    /** @param {Syntax} node */ DoWhileStatement(node) { this.walkLoop(node, DO_TEST); }
    /** @param {Syntax} node */ ForOfStatement(node) { this.walkIteration(node); }
    /** @param {Syntax} node */ ForInStatement(node) { this.walkIteration(node); }
    /** @param {Syntax} node */ FunctionDeclaration(node) { this.walkFunction(node); }
    /** @param {Syntax} node */ FunctionExpression(node) { this.walkFunction(node); }
    /** @param {Syntax} node */ ArrowFunctionExpression(node) { this.walkFunction(node); }
    /** @param {Syntax} node */ ClassDeclaration(node) { this.walkClass(node); }
    /** @param {Syntax} node */ ClassExpression(node) { this.walkClass(node); }
    /** @param {Syntax} node */ Property(node) { this.walkMember(node); }
    /** @param {Syntax} node */ PropertyDefinition(node) { this.walkMember(node); }
    /** @param {Syntax} node */ MethodDefinition(node) { this.walkMember(node); }
    Identifier() {}
    Literal() {}
}

/**
 * The log does not say whether a script is a module.
 * @param {string} logged
 */
function describe(logged) {
    const text = logged.replace(/\\(?:[n\\]|x[\da-fA-F]{2}|u[\da-fA-F]{4})/g, escape =>
        escape === '\\n' ? '\n' : escape === '\\\\' ? '\\' : String.fromCharCode(parseInt(escape.slice(2), 16)));
    for (const sourceType of ['commonjs', 'module']) {
        try {
            const tree = new Tree(text, sourceType);
            new Walker(tree).walk(tree.root);
            return tree.toString();
        } catch {
            // Whether its syntax or its depth is to blame, the recorder says that it has no counts.
        }
    }
    return '';
}

/** @type {Map<string, string>} */ const treesBySource = new Map();
/** @type {Map<string, number>} */ const offsetsByLog = new Map();

/**
 * Parses the files that a growing log has shown since the last call.
 * @param {string} log
 */
function readAheadIn(log) {
    const mostBytes = 1 << 25, label = '\nscript-source,', offset = offsetsByLog.get(log) ?? 0;
    const file = fs.openSync(log, 'r');
    let bytes;
    try {
        bytes = Buffer.allocUnsafe(Math.min(fs.fstatSync(file).size - offset, mostBytes));
        bytes = bytes.subarray(0, fs.readSync(file, bytes, 0, bytes.length, offset));
    } finally {
        fs.closeSync(file);
    }
    offsetsByLog.set(log, offset + Math.max(bytes.lastIndexOf('\n'), 0));
    for (let start, end = 0; (start = bytes.indexOf(label, end)) >= 0 && (end = bytes.indexOf('\n', start + 1)) >= 0;) {
        const [, url, source] = bytes.toString('latin1', start + label.length, end).split(',');
        if (source && /^(file:|\/)/.test(url) && !treesBySource.has(source)) treesBySource.set(source, describe(source));
    }
}

/** @param {string} folder */
function readAhead(folder) {
    try {
        for (const name of fs.readdirSync(folder))
            if (name.startsWith('v8-')) readAheadIn(`${folder}/${name}`);
    } catch {
        // The recorder may move a log at any time. What is missed here is parsed when it is asked for.
    }
    return '';
}

/** @param {string} request */
function answer(request) {
    return request.startsWith(',') ? readAhead(Buffer.from(request.slice(1), 'latin1').toString())
                                   : treesBySource.get(request) ?? describe(request);
}

const chunk = Buffer.alloc(1 << 16);
for (let line = '', length; (length = fs.readSync(0, chunk)) > 0;) {
    line += chunk.toString('latin1', 0, length);
    if (chunk[length - 1] !== '\n'.charCodeAt(0)) continue;  // the next comes only after the answer
    fs.writeFileSync(1, `${answer(line.slice(0, -1))}\n`);
    line = '';
}
