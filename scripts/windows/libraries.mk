# Builds as much of each library as Tileloom uses, into libothers.a and include/ of the folder that
# it is run in. Their own builds would take several times as long. zlib comes with Debian.

HERE := $(dir $(lastword $(MAKEFILE_LIST)))
PACKAGES := cjson cmocka expat freetype libisal libjpeg-turbo libpng1.6 libzstd pcre2 xxhash

MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:
.DEFAULT_GOAL := libothers.a

# An included file, so that make starts anew, and its wildcards see the sources.
include prepared.mk
prepared.mk: $(HERE)libraries.mk
	rm -rf src include licences
	$(HERE)fetch-sources src $(PACKAGES)
	cmake -S src/libjpeg-turbo -B src/libjpeg-turbo/made -DCMAKE_SYSTEM_NAME=Windows \
		-DCMAKE_SYSTEM_PROCESSOR=x86_64 -DCMAKE_C_COMPILER=$(CC) -DWITH_SIMD=0 \
		-DCMAKE_INSTALL_PREFIX=/unused > /dev/null
	cd src/libpng1.6 && cp scripts/pnglibconf.h.prebuilt pnglibconf.h
	cd src/pcre2/src && cp config.h.generic config.h && cp pcre2.h.generic pcre2.h && \
		cp pcre2_chartables.c.dist pcre2_chartables.c
	touch src/expat/expat/lib/expat_config.h
	cd src/freetype/include/freetype/config && \
		sed -i -nE '/ (tt|t1|cff|pcf|bdf)_driver|(ps[a-z]*|sfnt)_module|ft_(smooth|raster1)_/p' ftmodule.h
	@# ISA-L 2.30 saves registers of 16 bytes 8 apart, and so damages its caller's on Windows.
	sed -i '/xmm_save_mem_offset + /s/\*8]/*16]/' src/libisal/igzip/encode_df_0?.asm
	@# cmocka prints with mingw's printf here, and not with Microsoft's.
	sed -i 's/__printf__/__gnu_printf__/' src/cmocka/include/cmocka.h
	mkdir -p include/isa-l licences
	cd src && cp -r $(HEADERS) ../include && cp libisal/include/*.h ../include/isa-l
	for name in $(filter-out cmocka,$(PACKAGES)); do cp src/$$name/debian/copyright licences/$$name.txt; done
	touch $@

HEADERS := cjson/cJSON.h cmocka/include/cmocka.h expat/expat/lib/expat.h \
	expat/expat/lib/expat_external.h freetype/include/* libjpeg-turbo/made/jconfig.h \
	$(addprefix libjpeg-turbo/,jpeglib.h jmorecfg.h jerror.h) \
	$(addprefix libpng1.6/,png.h pngconf.h pnglibconf.h) libzstd/lib/zstd.h libzstd/lib/zstd_errors.h \
	pcre2/src/pcre2.h xxhash/xxhash.h

in = $(wildcard $(addprefix src/$(1)/,$(2)))
SOURCES := $(call in,cjson,cJSON.c) $(call in,cmocka/src,cmocka.c) \
	$(call in,expat/expat/lib,xmlparse.c xmlrole.c xmltok.c) \
	$(call in,freetype/src,$(patsubst %,base/ft%.c,base bitmap debug init mm system) gzip/ftgzip.c lzw/ftlzw.c \
		$(foreach name,bdf cff pcf psaux pshinter psnames raster sfnt smooth truetype type1,$(name)/$(name).c)) \
	$(call in,libisal/crc,crc_base.c crc_multibinary.asm crc16*.asm crc32*.asm) \
	$(call in,libisal/igzip,$(addsuffix .c,adler32_base encode_df flatten_ll huff_codes hufftables_c \
		igzip igzip_base igzip_icf_base igzip_icf_body igzip_inflate) \
		$(addsuffix .asm,adler32* *_0[146] *multibinary *finish igzip_body igzip_deflate_hash \
		igzip_icf_body_h1_gr_bt proc_heap rfc1951_lookup)) \
	$(call in,libjpeg-turbo,$(patsubst %,j%.c,aricom comapi error idct* mem[mn]* quant? simd_none utils \
		dapi* darith datasrc dcoefct dcolor ddctmgr dhuff dinput dma* dmerge dphuff dpostct dsample)) \
	$(call in,libpng1.6,$(patsubst %,png%.c,error get mem read rio rtran rutil set trans wio write wtran wutil) png.c) \
	$(call in,libzstd/lib,common/*.c compress/*.c decompress/*.c) \
	$(call in,pcre2/src,$(patsubst %,pcre2_%.c,auto_possess chartables compile context error extuni \
		find_bracket match match_data newline ord2utf pattern_info script_run string_utils study \
		substring tables ucd valid_utf xclass))
OBJECTS := $(addsuffix .o,$(SOURCES))

ISAL_FLAGS := -Isrc/libisal/include/ -Isrc/libisal/igzip/ -DHAVE_AS_KNOWS_AVX512 -DAS_FEATURE_LEVEL=10
src/cmocka/%: FLAGS := -Isrc/cmocka/include \
	$(patsubst %,-DHAVE_%,INTTYPES_H MALLOC_H SIGNAL_H STRINGS_H GCC_THREAD_LOCAL_STORAGE)
src/expat/%: FLAGS := -Isrc/expat/expat/lib -DXML_STATIC \
	-DXML_DTD -DXML_GE=1 -DXML_NS -DXML_CONTEXT_BYTES=1024 -DBYTEORDER=1234
src/freetype/%: FLAGS := -Iinclude -DFT2_BUILD_LIBRARY -DFT_CONFIG_OPTION_SYSTEM_ZLIB
src/libisal/%: FLAGS := $(ISAL_FLAGS)
src/libjpeg-turbo/%: FLAGS := -Isrc/libjpeg-turbo/made
src/cjson/%: FLAGS := -DCJSON_HIDE_SYMBOLS
src/libzstd/%: FLAGS := -DZSTD_DISABLE_ASM -DDYNAMIC_BMI2=0
src/libzstd/lib/compress/%: FLAGS := -DDYNAMIC_BMI2=0 -O1 -DZSTD_NO_INLINE
src/pcre2/%: FLAGS := -DHAVE_CONFIG_H -DPCRE2_CODE_UNIT_WIDTH=8 -DPCRE2_STATIC -DSUPPORT_UNICODE

# _GNU_SOURCE brings mingw's own printf and strtod, which round as Linux's do.
%.c.o: %.c
	$(CC) -O2 -w -D_GNU_SOURCE -DNDEBUG $(FLAGS) -c -o $@ $<

%.asm.o: %.asm
	nasm -f win64 -w-all $(ISAL_FLAGS) -o $@ $<

libothers.a: $(OBJECTS)
	rm -f $@ && $(AR) qcs $@ $^
