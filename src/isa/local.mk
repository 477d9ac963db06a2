pkginclude_HEADERS += include/wavesh/target.h
core_sources += \
  src/isa/allocation.c src/isa/allocation.h \
  src/isa/buffer_format.c src/isa/buffer_format.h \
  src/isa/descriptor.h \
  src/isa/dpp.c src/isa/dpp.h \
  src/isa/format.h \
  src/isa/formula.h \
  src/isa/hwreg.h \
  src/isa/kernel_header.h \
  src/isa/isa.h \
  src/isa/lookup.c \
  src/isa/operand.c src/isa/operand.h \
  src/isa/swizzle.h \
  src/isa/tables.h \
  src/isa/target.c \
  src/isa/waitcnt.c src/isa/waitcnt.h \
  src/isa/traits.h

isa_folder = $(srcdir)/src/isa
isa_tables = $(wildcard $(isa_folder)/*/*.txt)
isa_outputs = generated/isa_ids.h generated/isa_syntax_ids.h generated/isa_traits.h generated/isa_formula_ids.h \
  generated/isa_tables.c generated/formula_lanes.inc generated/formula_loops.inc generated/formula_columns.inc \
  generated/formula_scalars.inc
generated_sources += $(isa_outputs)
BUILT_SOURCES += $(isa_outputs) generated/isa.stamp
EXTRA_DIST += src/isa/README.md src/isa/functions.txt src/isa/generations.txt src/isa/measured.txt src/isa/processors.txt \
  src/isa/features src/isa/formats src/isa/generator src/isa/opcodes src/isa/traits

# The generator leaves an output alone when its text is the same, so the stamp records that it ran.
generated/isa.stamp: $(isa_tables) $(wildcard $(isa_folder)/*.txt $(isa_folder)/generator/*.lua $(isa_folder)/generator/*/*.lua)
	$(AM_V_GEN)$(MKDIR_P) generated && $(LUA) $(isa_folder)/generator/main.lua $(isa_folder) generated $(isa_tables)
	@touch $@
$(isa_outputs): generated/isa.stamp
	@test -f $@ || { rm -f generated/isa.stamp && $(MAKE) $(AM_MAKEFLAGS) generated/isa.stamp; }
