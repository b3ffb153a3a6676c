package load

import "slices"

// A Dependent is a package of a main module.
type Dependent struct{ Dir, ImportPath string }

// Dependents returns the packages in dirs, and those of the main modules that import one of them, directly or not.
func Dependents(dirs []string, tags string) ([]Dependent, error) {
	listings, err := goList(buildFlags(tags, "-json=ImportPath,Dir,Deps"), append([]string{"work"}, dirs...))
	if err != nil {
		return nil, err
	}
	named := map[string]bool{}
	for _, l := range listings {
		named[l.ImportPath] = slices.Contains(dirs, l.Dir)
	}
	var dependents []Dependent
	for _, l := range listings {
		if named[l.ImportPath] || slices.ContainsFunc(l.Deps, func(path string) bool { return named[path] }) {
			dependents = append(dependents, Dependent{l.Dir, l.ImportPath})
		}
	}
	return dependents, nil
}
