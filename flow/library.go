package flow

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/source"
)

// routine is what a procedure of a library does.
type routine struct {
	// arguments has a letter for each: "r" if it is read, "w" if it is written, "u" if both, and "-" if neither or
	// if it is not known. The last letter stands for any further ones.
	arguments string
	role      role
}

// role is what a routine does besides reading and writing its arguments.
type role uint8

const (
	ordinary role = iota
	pure          // its result depends only on its arguments
	locks
	triesLock
	unlocks
	asksThread
	asksTeam
	countsThreads
	asksContext // its result may tell a team's threads from a thread that runs alone
	neverReturns
	allocates
	takesReferences // so a pointer stands for itself, not for what it points to
	grows           // it changes the size of a container
)

// routines lists the names of the standard libraries and of OpenMP. In Fortran every intrinsic function is pure too.
var routines = []struct {
	routine
	c, fortran string
}{
	{routine{"r", pure}, `abs fabs labs min max fmin fmax sqrt cbrt hypot pow exp exp2 log log2 log10 sin cos tan asin acos atan atan2
		sinh cosh tanh floor ceil round trunc fmod fma erf isnan isinf isfinite fabsf fminf fmaxf sqrtf powf expf logf sinf cosf floorf ceilf
		__builtin_expect strlen strcmp strncmp memcmp atoi atof`, ""},
	{routine{"r", ordinary}, "printf fprintf puts fputs putchar fflush fwrite perror usleep sleep rand assert omp_get_wtime", "omp_get_wtime"},
	{routine{"r", allocates}, "malloc calloc aligned_alloc", ""},
	{routine{"-", ordinary}, "free omp_init_lock omp_destroy_lock omp_init_nest_lock omp_destroy_nest_lock", "omp_init_lock omp_destroy_lock"},
	{routine{"wr", ordinary}, "memcpy memmove memset strcpy strncpy sprintf snprintf fgets fread", ""},
	{routine{"ur", ordinary}, "strcat strncat rand_r qsort", ""},
	{routine{"rrw", ordinary}, "sscanf fscanf", ""},
	{routine{"w", ordinary}, "", "random_number cpu_time system_clock date_and_time"},
	{routine{"rw", ordinary}, "frexp modf sincos", "get_command_argument get_environment_variable"},
	{routine{"rrrur", ordinary}, "", "mvbits"},
	{routine{"u", takesReferences}, "swap", "move_alloc"},
	{routine{"-", locks}, "omp_set_lock omp_set_nest_lock pthread_mutex_lock pthread_spin_lock pthread_rwlock_wrlock pthread_rwlock_rdlock mtx_lock " +
		"sem_wait EnterCriticalSection", "omp_set_lock omp_set_nest_lock"},
	{routine{"-", triesLock}, "omp_test_lock omp_test_nest_lock pthread_mutex_trylock mtx_trylock __sync_bool_compare_and_swap " +
		"__sync_val_compare_and_swap __sync_lock_test_and_set __atomic_exchange_n __atomic_compare_exchange_n __atomic_test_and_set " +
		"atomic_exchange atomic_flag_test_and_set atomic_compare_exchange_strong atomic_compare_exchange_weak " +
		"atomic_exchange_explicit atomic_flag_test_and_set_explicit atomic_compare_exchange_strong_explicit " +
		"atomic_compare_exchange_weak_explicit __atomic_compare_exchange pthread_spin_trylock", "omp_test_lock omp_test_nest_lock"},
	{routine{"-", unlocks}, "omp_unset_lock omp_unset_nest_lock pthread_mutex_unlock pthread_spin_unlock pthread_rwlock_unlock mtx_unlock " +
		"sem_post LeaveCriticalSection", "omp_unset_lock omp_unset_nest_lock"},
	{routine{"-", asksThread}, "omp_get_thread_num", "omp_get_thread_num"},
	{routine{"-", asksTeam}, "omp_get_team_num", "omp_get_team_num"},
	{routine{"-", countsThreads}, "omp_get_num_threads omp_get_max_threads", "omp_get_num_threads omp_get_max_threads"},
	{routine{"r", asksContext}, "omp_in_parallel omp_get_level omp_get_active_level omp_get_ancestor_thread_num omp_in_final pthread_self " +
		"__sync_fetch_and_add __sync_add_and_fetch __sync_fetch_and_sub __sync_sub_and_fetch __atomic_fetch_add __atomic_add_fetch " +
		"__atomic_fetch_sub __atomic_sub_fetch __atomic_fetch_or __sync_fetch_and_or atomic_fetch_or atomic_fetch_or_explicit " +
		"atomic_fetch_add atomic_fetch_sub atomic_fetch_add_explicit atomic_fetch_sub_explicit", "omp_in_parallel omp_get_level omp_get_active_level omp_get_ancestor_thread_num omp_in_final"},
	{routine{"r", neverReturns}, "exit abort _Exit quick_exit terminate longjmp", "exit abort"},
}

// linearAlgebra gives the arguments of the routines of BLAS and LAPACK, by their names less the letter for the type.
var linearAlgebra = map[string]string{
	"gemm": "rrrrrrrrrrrur", "gemv": "rrrrrrrrrur", "axpy": "rrrrur", "scal": "rrur", "copy": "rrrwr", "swap": "rurur", "dot": "r", "nrm2": "r",
	"ger": "rrrrrrrur", "gerc": "rrrrrrrur", "geru": "rrrrrrrur", "syrk": "rrrrrrrrur", "herk": "rrrrrrrrur", "symm": "rrrrrrrrrrur",
	"hemm": "rrrrrrrrrrur", "symv": "rrrrrrrrur", "hemv": "rrrrrrrrur", "trsm": "rrrrrrrrrur", "trmm": "rrrrrrrrrur", "trsv": "rrrrrrur",
	"gesv": "rrurwurw", "getrf": "rrurww", "getrs": "rrrrrrurw", "getri": "rurrwrw", "potrf": "rrurw", "potrs": "rrrrrurw", "posv": "rrrururw",
	"gtsv": "rruuuurw", "syev": "rrrurwwrw", "heev": "rrrurwwrww", "gels": "rrrrururwrw", "geqrf": "rrurwwrw", "lacpy": "rrrrrwr",
}

// The containers of the C++ library, and the methods that change their size.
var (
	sequences     = strings.Fields("vector array deque valarray")
	containers    = append(strings.Fields("list forward_list queue stack priority_queue set map multiset multimap unordered_set unordered_map string"), sequences...)
	growthMethods = strings.Fields("push_back emplace_back push_front emplace_front push emplace insert erase pop_back pop_front pop clear resize append")
)

var lockGuards = strings.Fields("lock_guard unique_lock scoped_lock shared_lock")

// synchronizingMethods holds those of the C++ library's mutexes and atomic types.
var synchronizingMethods = map[string]role{
	"lock": locks, "unlock": unlocks, "try_lock": triesLock, "test_and_set": triesLock, "exchange": triesLock,
	"compare_exchange_strong": triesLock, "compare_exchange_weak": triesLock, "fetch_add": asksContext, "fetch_sub": asksContext,
}

var routineIndex = sync.OnceValues(func() (c, fortran map[string]*routine) {
	c, fortran = map[string]*routine{}, map[string]*routine{}
	for i, row := range routines {
		for name := range strings.FieldsSeq(row.c) {
			c[name] = &routines[i].routine
		}
		for name := range strings.FieldsSeq(row.fortran) {
			fortran[name] = &routines[i].routine
		}
	}
	return c, fortran
})

// routineOf returns what a call does if it is of a standard library, or if the options name it; else nil. d is the
// declaration of the callee, or nil.
func (w *walker) routineOf(call host.Call, d *host.Decl) *routine {
	name := w.lang.Fold(call.Name)
	isNamed := func(other string) bool { return w.lang.SameName(other, name) }
	index, fortran := routineIndex()
	if w.lang.IsFortran() {
		index = fortran
	}
	switch {
	case slices.ContainsFunc(w.options.Locks, isNamed):
		return &routine{"-", locks}
	case slices.ContainsFunc(w.options.Unlocks, isNamed):
		return &routine{"-", unlocks}
	case slices.ContainsFunc(w.options.ThreadNumbers, isNamed):
		return &routine{"-", asksThread}
	case call.Object != nil && isContainer(w.shapeOf(call.Object).Decl) && w.shapeOf(call.Object).Pointers <= 1:
		if slices.Contains(growthMethods, name) {
			return &routine{"r", grows}
		}
		return &routine{"r", ordinary}
	case call.Object != nil:
		if role := synchronizingMethods[name]; role != ordinary && d == nil && w.lang == source.CPP {
			return &routine{"-", role}
		}
		return nil
	case call.Qualifier == "std" && name == "lock":
		return &routine{"-", locks}
	case strings.HasPrefix(name, "omp_"): // even a stub that the program defines for builds without OpenMP
		return cmp.Or(index[name], &routine{"-", pure})
	case d != nil && d.Func != nil && d.Func.Stmt.Kind == host.Function, call.Qualifier != "" && call.Qualifier != "std":
		return nil
	case w.lang.IsFortran() && index[name] == nil && host.IsIntrinsic(name) && !isCallStatement(w.stmt, call):
		return &routine{"-", pure}
	}
	return index[name]
}

// isCallStatement reports whether a Fortran call is of a subroutine. A function's call may also be all of a test.
func isCallStatement(s *host.Stmt, call host.Call) bool {
	return s.Kind == host.Simple && s.Expr() == call.Expr
}

// replaceableRoutine returns what a call of BLAS or LAPACK does, or nil. A project may have its own of those.
func replaceableRoutine(call host.Call) *routine {
	name, isC := strings.CutPrefix(strings.TrimSuffix(strings.ToLower(call.Name), "_"), "cblas_")
	if len(name) < 2 || !strings.ContainsAny(name[:1], "sdcz") || linearAlgebra[name[1:]] == "" || call.Object != nil {
		return nil
	}
	arguments := linearAlgebra[name[1:]]
	if isC && len(call.Expr.Args) == len(arguments)+1 { // the layout comes first
		arguments = "r" + arguments
	}
	if len(arguments) > 1 && len(call.Expr.Args) != len(arguments) {
		return nil
	}
	return &routine{arguments, ordinary}
}

// callRoutine makes the events of a call of a library. What it does to an array, it does at least to the first element.
func (w *walker) callRoutine(call plannedCall) {
	r := call.routine
	for i, arg := range call.expr.Args {
		letter := r.arguments[min(i, len(r.arguments)-1)]
		if arg.Kind == host.KeywordExpr {
			arg = arg.X
		}
		if letter == '-' || r.role == asksContext {
			continue
		}
		l := w.locateArgument(arg)
		if !w.lang.IsFortran() && r.role != takesReferences && (arg.Unparen().Is(host.UnaryExpr, "&") || l.Variable == nil && w.isAddress(passed(arg)) || w.isAddress(arg)) {
			l = w.pointee(arg)
		}
		if l.Variable != nil && letter != 'w' {
			w.emit(&Event{Kind: Read, Location: l, Site: w.argumentSite(arg)})
		}
		if l.Variable != nil && letter != 'r' {
			w.writeUnknown(l, w.argumentSite(arg))
			if !w.lang.IsFortran() { // it goes on through the elements after that one
				w.escape(w.offset(l, w.fresh(0)), w.argumentSite(arg))
			}
		}
	}
	switch r.role {
	case locks:
		w.locks = &lock{name: w.lockName(call.expr), born: w.lockBirth(call), next: w.locks}
	case unlocks:
		w.locks, w.released = w.locks.without(w.lockName(call.expr)), w.released || w.locks == nil
	case asksThread, asksTeam, countsThreads, asksContext:
		w.emit(&Event{Kind: Inquiry, Site: call.site()})
	case triesLock:
		w.tried, w.spinner = true, w.stmt
	case neverReturns:
		w.stop()
	case grows:
		l := w.locate(call.Object)
		if call.expr.X.Op == "->" {
			l = w.pointee(call.Object)
		}
		if l = w.then(l, step{member: association}); l.Variable != nil {
			w.emit(&Event{Kind: Write, Location: l, Op: Insert, Site: w.argumentSite(call.Object), value: w.fresh(0)})
		}
	default:
	}
}

// Insert is the Op of a write that changes the size of a C++ container.
const Insert = "insert"

// lockName returns the name of the lock that a call takes or releases. All the locks in one array count as one, and
// one that a parameter or an unseen variable gives may be any.
func (w *walker) lockName(call *host.Expr) uint64 {
	if len(call.Args) != 1 {
		return unknownLock
	}
	l := w.pointee(call.Args[0])
	if w.lang.IsFortran() {
		l = w.locate(call.Args[0])
	}
	if v := l.Variable; v == nil || v.heap || v.Decl.Kind == host.Parameter || v.Decl.Kind == host.Member {
		return unknownLock
	}
	return l.Variable.hash
}

// lockBirth returns when the OpenMP lock that a call takes was declared, or 0 if it may be older than its variable.
func (w *walker) lockBirth(call plannedCall) time {
	if w.purpose == asCallee || w.lang.IsFortran() || !strings.HasPrefix(call.Name, "omp_") || len(call.expr.Args) != 1 {
		return 0
	}
	l := w.pointee(call.expr.Args[0])
	if v := l.Variable; v == nil || !l.IsWhole() || v.heap || v.Original != nil || v.Decl.Has(host.Reference) || !v.Decl.Init.IsZero() {
		return 0
	}
	return l.Variable.born
}

// libraryValue returns the value of a call that has no summary.
func (w *walker) libraryValue(e *host.Expr) poly {
	call := w.stmt.CallOf(e)
	r := w.routineOf(call, w.declOf(e.X.Unparen()))
	if r == nil {
		var all taint
		for _, arg := range e.Args {
			_, tainted := w.eval(arg).origin()
			if all |= tainted & fromThread; arg.Unparen().Is(host.BinaryExpr, "==", "!=") { // as in "unlikely(i == 0)"
				all |= tainted
			}
		}
		if d := w.declOf(e.X.Unparen()); w.isLambdaThatAsks(d) {
			all |= fromThread
		}
		if e.MayCall { // more likely an array
			element := derived(operation, w.lang.Fold(call.Name), w.evalAll(e.Args)...)
			element.taint = all | fromUnseen
			return element.poly()
		}
		return w.fresh(all | fromUnseen)
	}
	name := w.lang.Fold(call.Name)
	switch {
	case r.role == asksThread:
		return w.threadNumber()
	case r.role == asksTeam:
		return w.teamNumber()
	case r.role == countsThreads && name == "omp_get_num_threads" && w.depth == 0 && w.innermostTeam() == nil:
		return apply("the size of the caller's team")
	case r.role == countsThreads:
		return teamSize.poly()
	case r.role == asksContext, r.role == triesLock:
		return w.fresh(fromThread)
	case r.role == allocates:
		return w.fresh(fromAllocation)
	case call.Object != nil && len(e.Args) == 0: // such as size()
		return apply(name, w.load(w.then(w.locate(call.Object), step{member: association})))
	case name == "__builtin_expect" && len(e.Args) > 0:
		return w.eval(e.Args[0])
	case r.role != pure:
		return w.fresh(0)
	case w.lang.IsFortran() && (name == "mod" || name == "modulo") && len(e.Args) == 2:
		return remainder(w.eval(e.Args[0]), w.eval(e.Args[1]))
	case w.lang.IsFortran() && name == "int" && len(e.Args) > 0:
		return w.eval(e.Args[0])
	}
	return apply(name, w.evalAll(e.Args)...)
}

// teamSize is the number of threads in a team.
var teamSize = (&symbol{kind: threadCount, hash: scan.Hash("threads")}).ready()

// standardName returns the name of a declaration's type if that is of the C++ library, and otherwise "".
func standardName(d *host.Decl) string {
	if d == nil || d.File() == nil || d.File().Source.Lang() != source.CPP {
		return ""
	}
	name, qualified := strings.CutPrefix(d.TypeName, "std::")
	if !qualified && d.Members() != nil {
		return ""
	}
	return name
}

func isStandardGuard(d *host.Decl) bool { return slices.Contains(lockGuards, standardName(d)) }

func isContainer(d *host.Decl) bool { return slices.Contains(containers, standardName(d)) }

// isSequence reports whether a C++ expression is a container whose subscripts pick its elements.
func (w *walker) isSequence(e *host.Expr) bool {
	depth := 0
	shape := w.shapeOf(e)
	for e = e.Unparen(); shape.Decl == nil && e.Is(host.IndexExpr); e, depth = e.X.Unparen(), depth+1 {
		shape = w.shapeOf(e.X)
	}
	if !slices.Contains(sequences, standardName(shape.Decl)) || shape.Rank+shape.Pointers > 0 {
		return false
	}
	text := shape.Decl.TypeText()
	return depth == 0 || strings.Count(text, "vector<")+strings.Count(text, "array<") > depth
}
