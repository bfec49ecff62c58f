/* A status line on standard error, shown only on a terminal and once a build has become long. */
#ifndef BC2C_DRIVER_PROGRESS_H
#define BC2C_DRIVER_PROGRESS_H

/* Says what is being done now. */
void progress_show(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Must come before anything else is printed. Safe in a signal handler. */
void progress_clear(void);

#endif
