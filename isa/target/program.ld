/* The layout that isa/program.hpp describes. The TRAX_ values are passed in with --defsym. */
ENTRY(_start)

PHDRS {
  variables PT_LOAD;
  constants PT_LOAD FLAGS(4);
  code PT_LOAD;
  tables PT_LOAD;
  thread_locals PT_TLS;
}

SECTIONS {
  . = TRAX_LOCAL_DATA_BASE;
  /* Every thread has its own copy of all the data, so the one image of the thread-locals is used
     where it lies. */
  .tdata : { *(.tdata .tdata.* .tbss .tbss.*) } :variables :thread_locals
  .data : { *(.data .data.* .sdata .sdata.*) } :variables
  .bss : {
    __trax_destructors = .;
    *(.bss.trax_destructors)
    __trax_destructors_end = .;
    *(.sbss .sbss.* .bss .bss.* COMMON)
  } :variables

  . = ALIGN(16);
  .rodata : { *(.srodata .srodata.* .rodata .rodata.* .got) } :constants
  .init_array : ALIGN(4) {
    __init_array_start = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*))) KEEP(*(.init_array))
    __init_array_end = .;
  } :constants
  .fini_array : ALIGN(4) {
    __fini_array_start = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*))) KEEP(*(.fini_array))
    __fini_array_end = .;
  } :constants

  ASSERT(. - TRAX_LOCAL_DATA_BASE <= TRAX_MAX_LOCAL_DATA_BYTES, "local data too large")

  . = TRAX_PROGRAM_BASE;
  .text : { *(.text.start) *(.text .text.*) *(.trax_aside) } :code
  trax_tables : ALIGN(16) { *(trax_tables) } :tables

  /* What the program asks of --param and --data. Only the host reads it. */
  trax_inputs 0 (INFO) : { KEEP(*(trax_inputs)) }

  /DISCARD/ : { *(.note .note.* .eh_frame) }
}

/* start.S reads this with one lui. */
__trax_has_constructors_or_destructors =
  SIZEOF(.init_array) + SIZEOF(.fini_array) + (__trax_destructors_end - __trax_destructors) > 0
    ? 0x1000 : 0;
