package scope

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/source"
)

// This file knows the names of the standard libraries of C and C++, whose headers are never read.

// standardConstant matches the macros, enumerators, types and manipulators that refer to no variable.
var standardConstant = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(NULL|EOF|BUFSIZ|NAN|INFINITY|HUGE_VAL[FL]?|I|CHAR_BIT|CLOCKS_PER_SEC|errno|EXIT_(SUCCESS|FAILURE)` +
		`|SEEK_(SET|CUR|END)|CLOCK_(REALTIME|MONOTONIC)|E(DOM|RANGE|INVAL|NOMEM)|PRI[diouxX](8|16|32|64|PTR|MAX)` +
		`|M_(E|LOG2E|LOG10E|LN2|LN10|PI|PI_2|PI_4|1_PI|2_PI|2_SQRTPI|SQRT2|SQRT1_2)` +
		`|([SU]?CHAR|U?SHRT|U?INT(8|16|32|64|PTR|MAX)?|U?L?LONG|S?SIZE|PTRDIFF|RAND)_(MIN|MAX)|U?INT(8|16|32|64)_C` +
		`|L?(FLT|DBL)_(MIN|MAX|EPSILON|DIG|MANT_DIG|TRUE_MIN)` +
		`|s?size_t|ptrdiff_t|u?int(8|16|32|64|ptr|max)_t|memory_order_(relaxed|consume|acquire|release|acq_rel|seq_cst)` +
		`|endl|ends|flush|fixed|scientific|boolalpha|hex|dec|string::npos|ios(_base)?::\w+)$`)
})

// needsNoClause reports whether a name that has no declaration in sight belongs to the language, its library or
// OpenMP, and is no variable that a clause must list.
func (f *File) needsNoClause(name string) bool {
	return scan.KeywordOf(name, f.lang == source.CPP) != scan.NoKeyword || strings.HasPrefix(name, "__") || strings.HasPrefix(name, "omp_") ||
		standardConstant().MatchString(strings.TrimPrefix(name, "std::"))
}

// isLibraryVariable reports whether a name is that of one of the plain global variables of C++'s library, such as its streams.
func isLibraryVariable(name string) bool {
	return slices.Contains([]string{"cout", "cerr", "clog", "cin", "nothrow"}, strings.TrimPrefix(name, "std::"))
}

var (
	mathFunctions = strings.Fields(`abs labs llabs fabs min max fmin fmax sqrt cbrt hypot pow exp exp2 expm1 log log2 log10 log1p sin cos tan
		asin acos atan atan2 sinh cosh tanh asinh acosh atanh floor ceil round lround rint lrint nearbyint trunc fmod fma erf erfc tgamma lgamma
		copysign ldexp isnan isinf isfinite`)
	otherFunctions = strings.Fields(`printf fprintf sprintf snprintf puts fputs putchar fputc fflush fwrite fread fopen fclose perror malloc calloc
		realloc aligned_alloc free memcpy memmove memset memcmp strlen strcmp strncmp strcpy strncpy strcat atoi atof rand rand_r srand qsort
		exit abort assert sleep usleep time clock frexp modf swap cabs creal cimag conj`)
)

// isMathFunction reports whether a name is that of a standard function which takes only numbers.
func isMathFunction(name string) bool {
	name = strings.TrimPrefix(name, "std::")
	return slices.Contains(mathFunctions, name) || slices.Contains(mathFunctions, strings.TrimSuffix(name, "f"))
}

// vectorIntrinsic matches the intrinsics of x86 and of Arm's Neon.
var vectorIntrinsic = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(_mm|_MM_|v[a-z0-9_]+_(bf|[sufp])(8|16|32|64)(_x[234])?$)`)
})

func isStandardFunction(name string) bool {
	return vectorIntrinsic().MatchString(name) || isMathFunction(name) || slices.Contains(otherFunctions, name)
}
