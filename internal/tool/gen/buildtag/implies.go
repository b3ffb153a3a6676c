package buildtag

import (
	"go/build"
	"go/build/constraint"
	"io"
	"slices"
	"strings"
)

// maxFreeTags bounds the search for a build, which doubles with each tag.
const maxFreeTags = 12

// Implies reports whether d holds in every build in which c does. In doubt it reports false.
func (c Constraint) Implies(d Constraint) bool {
	if d.IsZero() || c.String() == d.String() {
		return true
	}
	return !c.Overlaps(Constraint{&constraint.NotExpr{X: d.expr}})
}

// Overlaps reports whether c and d both hold in some build. In doubt it reports true.
func (c Constraint) Overlaps(d Constraint) bool {
	systems, archs, free := Tags(c, d)
	// Beside the systems and architectures that are named, one stands for all the rest.
	systems = append(systems, "android", "illumos", "ios", otherUnix, "")
	archs = append(archs, "")
	if len(free) > maxFreeTags {
		return true
	}
	for _, system := range systems {
		unix := isUnix(system)
		for _, arch := range archs {
			for set := range 1 << len(free) {
				w := world{system, arch, unix, free, set}
				if w.satisfies(c) && w.satisfies(d) {
					return true
				}
			}
		}
	}
	return false
}

// Tags returns the values of GOOS, the values of GOARCH and the other tags that some constraints name, in their order.
func Tags(constraints ...Constraint) (systems, archs, others []string) {
	for _, c := range constraints {
		eachTag(c.expr, func(t *constraint.TagExpr) {
			switch {
			case isOS(t.Tag):
				systems = append(systems, t.Tag)
			case isArch(t.Tag):
				archs = append(archs, t.Tag)
			case !slices.Contains(others, t.Tag):
				others = append(others, t.Tag)
			}
		})
	}
	return systems, archs, others
}

// A world is one build: a platform and a choice among the other tags.
type world struct {
	system, arch string
	unix         bool
	free         []string
	set          int // bit i is whether free[i] is set
}

func (w world) satisfies(c Constraint) bool { return c.IsZero() || c.expr.Eval(w.has) }

func (w world) has(tag string) bool {
	switch {
	case tag == w.system, tag == w.arch, tag == parentOS[w.system], tag == minGo:
		return true
	case tag == "unix":
		return w.unix
	case strings.HasPrefix(tag, "goexperiment."):
		// Experiments swap the files of the standard library, but keep its API.
		return slices.Contains(build.Default.ToolTags, tag)
	}
	i := slices.Index(w.free, tag)
	return i >= 0 && w.set>>i&1 == 1
}

// go/build keeps its lists of platforms private. Asking it about made-up files
// recovers them, and stays right when a release adds a port.

const otherUnix = "some other Unix"

// parentOS gives the further tag that some systems satisfy.
var parentOS = map[string]string{"android": "linux", "illumos": "solaris", "ios": "darwin"}

// isOS reports whether a tag is a value of GOOS.
func isOS(word string) bool {
	return isPlainWord(word) && !compiles(build.Context{GOARCH: "amd64"}, "x_"+word+"_amd64.go", "")
}

// isArch reports whether a tag is a value of GOARCH.
func isArch(word string) bool {
	return isPlainWord(word) && !compiles(build.Context{}, "x_"+word+".go", "") && !isOS(word)
}

func isUnix(system string) bool {
	return system == otherUnix || compiles(build.Context{GOOS: system}, "x.go", "//go:build unix\n")
}

func isPlainWord(word string) bool { return word != "" && !strings.ContainsAny(word, "_.") }

// HoldsIn reports whether c holds in one build. It asks go/build, which also knows the tags that a platform or this release implies.
func (c Constraint) HoldsIn(system, arch string, tags []string) bool {
	ctx := build.Default
	ctx.GOOS, ctx.GOARCH, ctx.BuildTags = system, arch, tags
	return c.IsZero() || compiles(ctx, "x.go", "//go:build "+c.String()+"\n")
}

func compiles(ctx build.Context, name, buildLine string) bool {
	ctx.OpenFile = func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader(buildLine + "\npackage p\n")), nil
	}
	match, err := ctx.MatchFile("", name)
	return match && err == nil
}
