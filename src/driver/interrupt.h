/* Leaving nothing behind when the user gives up. */
#ifndef BC2C_DRIVER_INTERRUPT_H
#define BC2C_DRIVER_INTERRUPT_H

/* From now on, a signal to end stops our children, removes the scratch folder and exits with 1. */
void interrupt_install(void);

#endif
