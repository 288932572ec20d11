#ifndef AMBIT_TESTS_PORTS_CHECK_H
#define AMBIT_TESTS_PORTS_CHECK_H

#include <ambit/ambit.h>

#include <stdio.h>
#include <stdlib.h>

static void check(ambit_status status) {
    if (status != AMBIT_OK) {
        fprintf(stderr, "%s\n", ambit_last_error());
        exit(1);
    }
}

#endif
