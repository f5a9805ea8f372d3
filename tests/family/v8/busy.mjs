// For samples_test.c, which knows the numbers of the two slow lines.
import {Worker, isMainThread} from 'node:worker_threads';

class Text {
    static search(text) {
        let found = 0;
        for (let i = 0; i < 40; i++) found += /a+b/.test(text);
        return found;
    }
}

const jobs = [
    () => 'never called',
    text => {
        for (let i = 0; i < 300; i++) JSON.parse(text);
    },
];

if (isMainThread) {
    Text.search('a'.repeat(2000));
    new Worker(new URL(import.meta.url), {env: {}}).on('exit', process.exit);
} else {
    jobs[1](JSON.stringify(Array(20000).fill(1.5)));
}
