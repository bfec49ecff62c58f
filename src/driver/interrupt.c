#include "driver/interrupt.h"

#include "driver/progress.h"
#include "support/process.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static void give_up(int signal_number) {
  static const char MESSAGE[] = "bc2c: error: interrupted\n";
  (void)signal_number;
  process_stop_all();
  file_remove_scratch();
  progress_clear();
  file_write_descriptor(STDERR_FILENO, MESSAGE, sizeof MESSAGE - 1);
  _exit(EXIT_FAILURE);
}

void interrupt_install(void) {
  static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
  struct sigaction action = {.sa_handler = give_up};
  sigfillset(&action.sa_mask);
  for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
    /* A signal that nohup or a shell told us to ignore stays ignored. */
    struct sigaction inherited;
    sigaction(SIGNALS[i], NULL, &inherited);
    if (inherited.sa_handler != SIG_IGN) sigaction(SIGNALS[i], &action, NULL);
  }
}
