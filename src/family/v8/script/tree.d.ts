// What tree.cjs uses of node and of acorn, and its own types.

/** A node of the tree, as ESTree defines it. */
interface Syntax {
    type: string;
    start: number;
    end: number;
    [part: string]: any;
}

interface AcornToken {
    type: {label: string, keyword?: string};
    start: number;
    end: number;
}

/** As struct token in source.h. */
interface Token {
    start: number;
    end: number;
    flags: number;
    operations: number;
    link: number;
    bracket: number;  // the innermost one that holds it, or -1
}

interface Bytes {
    [index: number]: number;
    length: number;
    indexOf(text: string, start: number): number;
    lastIndexOf(text: string): number;
    subarray(start: number, end: number): Bytes;
    toString(encoding?: string, start?: number, end?: number): string;
}

declare const Buffer: {
    alloc(size: number): Bytes,
    allocUnsafe(size: number): Bytes,
    from(text: string, encoding: string): Bytes,
};

declare module 'fs' {
    function closeSync(file: number): void;
    function fstatSync(file: number): {size: number};
    function openSync(path: string, mode: string): number;
    function readdirSync(folder: string): string[];
    function readSync(file: number, into: Bytes, start?: number, length?: number, position?: number): number;
    function writeFileSync(file: number, text: string): void;
}

declare module 'internal/deps/acorn/acorn/dist/acorn' {
    const tokTypes: Record<string, AcornToken['type']>;

    class Parser {
        static parse(text: string, options: {
            onToken(token: AcornToken): void,
            onInsertedSemicolon(offset: number): void,
            [option: string]: unknown,
        }): Syntax;
        type: AcornToken['type'];  // of the next token
        isContextual(word: string): boolean;
        canInsertSemicolon(): boolean;
        parseWithClause(): Syntax[];
    }
}
