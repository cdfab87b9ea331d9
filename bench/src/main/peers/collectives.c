/* Prints "times" and the median microseconds of an in-place allreduce, then of a broadcast, at each size in bytes. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 5 };

static void once(int broadcast, double *data, int count) {
    if (broadcast) {
        MPI_Bcast(data, count, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    } else {
        MPI_Allreduce(MPI_IN_PLACE, data, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
}

/* Runs batches for 40 ms by rank 0's clock, and returns the microseconds of one call. */
static double round_time(int broadcast, double *data, int count) {
    int repeats = (4 << 20) / count;
    repeats = repeats < 1 ? 1 : repeats > 1000 ? 1000 : repeats;
    long calls = 0;
    double start = MPI_Wtime();
    for (int more = 1; more; MPI_Bcast(&more, 1, MPI_INT, 0, MPI_COMM_WORLD)) {
        for (int k = 0; k < repeats; k++) once(broadcast, data, count);
        MPI_Barrier(MPI_COMM_WORLD);
        calls += repeats;
        more = MPI_Wtime() - start < 0.04;
    }
    return (MPI_Wtime() - start) * 1e6 / calls;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (rank == 0) printf("times");
    for (int broadcast = 0; broadcast < 2; broadcast++) {
        for (int arg = 1; arg < argc; arg++) {
            int count = atoi(argv[arg]) / sizeof(double);
            double *data = malloc(count * sizeof(double));
            for (int i = 0; i < count; i++) data[i] = rank + 1;
            once(broadcast, data, count);
            for (int i = 0; i < count; i++) {
                if (data[i] != (broadcast ? 1 : size * (size + 1) / 2)) MPI_Abort(MPI_COMM_WORLD, 1);
                data[i] = 0;
            }
            double times[ROUNDS];
            round_time(broadcast, data, count);
            for (int r = 0; r < ROUNDS; r++) times[r] = round_time(broadcast, data, count);
            qsort(times, ROUNDS, sizeof(double), ascending);
            if (rank == 0) printf(" %g", times[ROUNDS / 2]);
            free(data);
        }
    }
    if (rank == 0) printf("\n");
    MPI_Finalize();
    return 0;
}
