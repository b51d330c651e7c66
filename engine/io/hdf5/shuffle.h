/* Undoes the two reorderings that help compression. The buffers must not overlap. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* From byte planes: byte b of every element, for each b in turn. */
void sc_unshuffle_bytes (uint8_t *to, const uint8_t *from, size_t elements, size_t element_bytes);

/* From bit planes to byte planes. @elements is a multiple of 8. */
void sc_unshuffle_bits (uint8_t *to, const uint8_t *from, size_t elements, size_t element_bytes);

/* From a multiple of 8 elements to their bit planes: the reverse of both steps above. */
void sc_shuffle_bits (uint8_t *to, const uint8_t *from, size_t elements, size_t element_bytes);
