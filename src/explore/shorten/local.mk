pkginclude_HEADERS += include/wavesh/shorten.h
core_sources += \
  src/explore/shorten/constants.c src/explore/shorten/constants.h \
  src/explore/shorten/form.c src/explore/shorten/form.h \
  src/explore/shorten/goal.c src/explore/shorten/goal.h \
  src/explore/shorten/match.c src/explore/shorten/match.h \
  src/explore/shorten/shorten.c \
  src/explore/shorten/survey.c src/explore/shorten/survey.h
check_PROGRAMS += tests/explore/shorten_api_test
