/* Fires at random, and after each hit tries the squares around it. It fires the same shots as in_python.py. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define MOST_SQUARES (26 * 26)

static int rows, columns, fired[MOST_SQUARES], leads[4 * MOST_SQUARES], lead_count;
static uint32_t state;

static int random_below(int bound) {
    state = state * 1664525u + 1013904223u;
    return (state >> 8) % bound;
}

static void add_lead(int row, int column) {
    if (0 <= row && row < rows && 0 <= column && column < columns) leads[lead_count++] = row * columns + column;
}

static int choose(void) {
    while (lead_count > 0) {
        int lead = leads[--lead_count];
        if (!fired[lead]) return lead;
    }
    int square;
    do square = random_below(rows * columns);
    while (fired[square]);
    return square;
}

int main(void) {
    char line[4096], letter, outcome[8];
    int number;
    while (fgets(line, sizeof line, stdin)) {
        if (strncmp(line, "shoot", 5) == 0) {
            int square = choose();
            printf("%c%d\n", 'A' + square / columns, square % columns + 1);
            fflush(stdout);
        } else if (sscanf(line, "answer %c%d %7s", &letter, &number, outcome) == 3) {
            int row = letter - 'A', column = number - 1;
            fired[row * columns + column] = 1;
            if (strcmp(outcome, "hit") == 0) {
                add_lead(row - 1, column);
                add_lead(row + 1, column);
                add_lead(row, column - 1);
                add_lead(row, column + 1);
            }
        } else if (sscanf(line, "game seed=%u", &state) == 1) {
            memset(fired, 0, sizeof fired);
            lead_count = 0;
        } else {
            sscanf(line, "rules rows=%d columns=%d", &rows, &columns);
        }
    }
    return 0;
}
