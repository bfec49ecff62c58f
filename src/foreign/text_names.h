/* Names from the text of a file that the parser refuses. */
#ifndef BC2C_FOREIGN_TEXT_NAMES_H
#define BC2C_FOREIGN_TEXT_NAMES_H

#include "foreign/finding.h"

/* Appends a definition for whatever looks like one, even inside a comment or a string: where those
 * end is not known. */
void text_names_scan(Bytes source, Findings *findings);

#endif
