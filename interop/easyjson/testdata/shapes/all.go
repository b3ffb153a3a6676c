package shapes

import "trial/shapes/other"

// All has a value of each type to compare.
var All = []any{
	Scalars{}, Quoted{}, Containers{}, Maps{}, Omitted{}, Methods{}, Options{}, Tree{}, Embeds{}, Pointed{}, Open{},
	List{}, Table{}, Triple{}, Box{}, Snake{}, Snakes{}, Camel{}, Strict{}, Wrapped{}, other.Remote{},
}
