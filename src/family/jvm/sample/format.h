/*
 * The file that the agent writes for one JVM. It starts with SAMPLES_MAGIC, the JVM's command and
 * its class path, and goes on with records. Numbers are unsigned LEB128, and text ends with a NUL.
 */
#pragma once

#define SAMPLES_MAGIC "jvm samples 1"

/* A process id follows it in the file's name. A recording's logs are named alike. */
#define JVM_FILE_PREFIX "pid"

enum { MOST_FRAMES = 2048 }; /* a deeper stack loses its outer frames */

/* The first number of a record. */
enum sample_record {
    /* Microseconds, the number of frames, and each one's method and bci + 1, innermost first. */
    RECORD_RUNNING,
    RECORD_COLLECTOR,
    RECORD_MONITOR,
    RECORD_WAITING,
    RECORD_ARRAY, /* the same, with the bytes that a sample of long arrays stands for */

    /*
     * Its class's descriptor, its name, its descriptor, the number of its lines, and each one's
     * first bci and number. Methods are numbered from 0, in the order of these records.
     */
    RECORD_METHOD,

    RECORD_FAILURE, /* text: why this JVM cannot be sampled */
    RECORD_END,
};
