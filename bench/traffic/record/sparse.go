package record

import (
	"math/rand/v2"
	"reflect"

	"github.com/kiln/kiln/bench/traffic/fake"
)

// A Listing is an article of any kind in a shop. It has an ID and a hundred optional fields, some of them pointers.
type Listing struct {
	ID int64 `json:"id"`

	SKU            string   `json:"sku,omitempty"`
	EAN            string   `json:"ean,omitempty"`
	ISBN           string   `json:"isbn,omitempty"`
	Title          string   `json:"title,omitempty"`
	Subtitle       string   `json:"subtitle,omitempty"`
	Brand          string   `json:"brand,omitempty"`
	Model          string   `json:"model,omitempty"`
	Maker          string   `json:"maker,omitempty"`
	Origin         string   `json:"origin,omitempty"`
	Category       string   `json:"category,omitempty"`
	Keywords       []string `json:"keywords,omitempty"`
	Condition      *string  `json:"condition,omitempty"`
	Price          *float64 `json:"price,omitempty"`
	ListPrice      *float64 `json:"list_price,omitempty"`
	SalePrice      *float64 `json:"sale_price,omitempty"`
	Currency       string   `json:"currency,omitempty"`
	VATRate        *float64 `json:"vat_rate,omitempty"`
	Stock          *int     `json:"stock,omitempty"`
	MinOrder       int      `json:"min_order,omitempty"`
	MaxOrder       int      `json:"max_order,omitempty"`
	LeadDays       int      `json:"lead_days,omitempty"`
	Discontinued   bool     `json:"discontinued,omitempty"`
	WeightGrams    *int     `json:"weight_grams,omitempty"`
	WidthMM        *int     `json:"width_mm,omitempty"`
	HeightMM       *int     `json:"height_mm,omitempty"`
	DepthMM        *int     `json:"depth_mm,omitempty"`
	VolumeLitres   *float64 `json:"volume_litres,omitempty"`
	PackSize       int      `json:"pack_size,omitempty"`
	Fragile        bool     `json:"fragile,omitempty"`
	Hazardous      bool     `json:"hazardous,omitempty"`
	FreeShipping   *bool    `json:"free_shipping,omitempty"`
	Warehouse      string   `json:"warehouse,omitempty"`
	Color          *string  `json:"color,omitempty"`
	Pattern        string   `json:"pattern,omitempty"`
	Materials      []string `json:"materials,omitempty"`
	Size           *string  `json:"size,omitempty"`
	Fit            string   `json:"fit,omitempty"`
	Sleeve         string   `json:"sleeve,omitempty"`
	Collar         string   `json:"collar,omitempty"`
	WaistCM        *int     `json:"waist_cm,omitempty"`
	InseamCM       *int     `json:"inseam_cm,omitempty"`
	ShoeSize       *float64 `json:"shoe_size,omitempty"`
	HeelMM         int      `json:"heel_mm,omitempty"`
	Washable       *bool    `json:"washable,omitempty"`
	Waterproof     *bool    `json:"waterproof,omitempty"`
	Season         string   `json:"season,omitempty"`
	Authors        []string `json:"authors,omitempty"`
	Publisher      string   `json:"publisher,omitempty"`
	Edition        int      `json:"edition,omitempty"`
	Pages          *int     `json:"pages,omitempty"`
	Language       *string  `json:"language,omitempty"`
	Binding        string   `json:"binding,omitempty"`
	Series         string   `json:"series,omitempty"`
	Year           *int     `json:"year,omitempty"`
	Genres         []string `json:"genres,omitempty"`
	MinAge         *int     `json:"min_age,omitempty"`
	Minutes        int      `json:"minutes,omitempty"`
	Tracks         int      `json:"tracks,omitempty"`
	ScreenInches   *float64 `json:"screen_inches,omitempty"`
	Resolution     string   `json:"resolution,omitempty"`
	RefreshRate    int      `json:"refresh_rate,omitempty"`
	CPU            string   `json:"cpu,omitempty"`
	GPU            string   `json:"gpu,omitempty"`
	Cores          *int     `json:"cores,omitempty"`
	MemoryGB       *int     `json:"memory_gb,omitempty"`
	StorageGB      *int     `json:"storage_gb,omitempty"`
	BatteryHours   *float64 `json:"battery_hours,omitempty"`
	Watts          *int     `json:"watts,omitempty"`
	Volts          int      `json:"volts,omitempty"`
	USBPorts       *int     `json:"usb_ports,omitempty"`
	HDMIPorts      *int     `json:"hdmi_ports,omitempty"`
	Wireless       *bool    `json:"wireless,omitempty"`
	Bluetooth      *bool    `json:"bluetooth,omitempty"`
	EnergyClass    *string  `json:"energy_class,omitempty"`
	Ingredients    []string `json:"ingredients,omitempty"`
	Allergens      []string `json:"allergens,omitempty"`
	Calories       *int     `json:"calories,omitempty"`
	Fat            *float64 `json:"fat,omitempty"`
	Sugar          *float64 `json:"sugar,omitempty"`
	Salt           *float64 `json:"salt,omitempty"`
	Protein        *float64 `json:"protein,omitempty"`
	Alcohol        *float64 `json:"alcohol,omitempty"`
	Organic        *bool    `json:"organic,omitempty"`
	Vegan          *bool    `json:"vegan,omitempty"`
	Frozen         bool     `json:"frozen,omitempty"`
	ShelfDays      int      `json:"shelf_days,omitempty"`
	Room           string   `json:"room,omitempty"`
	Finish         string   `json:"finish,omitempty"`
	Seats          int      `json:"seats,omitempty"`
	Drawers        int      `json:"drawers,omitempty"`
	MaxLoad        float64  `json:"max_load,omitempty"`
	Assembled      *bool    `json:"assembled,omitempty"`
	Outdoor        bool     `json:"outdoor,omitempty"`
	Rating         float64  `json:"rating,omitempty"`
	Reviews        int      `json:"reviews,omitempty"`
	WarrantyMonths *int     `json:"warranty_months,omitempty"`
	Returnable     *bool    `json:"returnable,omitempty"`
	GiftWrap       bool     `json:"gift_wrap,omitempty"`
	Seller         string   `json:"seller,omitempty"`
	Note           *string  `json:"note,omitempty"`
}

// NewListing makes up a listing, with three to ten of its optional fields set.
func NewListing(r *rand.Rand) Listing {
	listing := Listing{ID: r.Int64N(1e9)}
	fields := reflect.ValueOf(&listing).Elem()
	for _, n := range r.Perm(fields.NumField() - 1)[:3+r.IntN(8)] {
		fill(r, fields.Field(1+n))
	}
	return listing
}

// fill gives a field a value that is not omitted.
func fill(r *rand.Rand, field reflect.Value) {
	switch field.Kind() {
	case reflect.Pointer:
		field.Set(reflect.New(field.Type().Elem()))
		fill(r, field.Elem())
	case reflect.Bool:
		field.SetBool(true)
	case reflect.Int:
		field.SetInt(1 + int64(200*r.ExpFloat64()))
	case reflect.Float64:
		field.SetFloat(float64(1+r.IntN(50_000)) / 100)
	case reflect.String:
		field.SetString(fake.Phrase(r, 3, " "))
	default:
		field.Set(reflect.ValueOf(fake.Several(1+r.IntN(4), func() string { return fake.Word(r) })))
	}
}
