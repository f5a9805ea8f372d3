/* The five commands. Each has the signature of main(), so that tests can call it too. */
#pragma once

int profdump_main(int argc, char **argv);
int profmerge_main(int argc, char **argv);
int profdiff_main(int argc, char **argv);
int profrecord_main(int argc, char **argv);
int proftest_main(int argc, char **argv);
