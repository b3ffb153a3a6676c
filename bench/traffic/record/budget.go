package record

// A Budget is all the receipts of the United States.
type Budget []Receipts

// Receipts is one account's row of a spreadsheet: keys with spaces, and sixty short strings.
type Receipts struct {
	CategoryCode    int    `json:"Source Category Code"`
	Category        string `json:"Source category name"`
	SubcategoryCode int    `json:"Source subcategory"`
	Subcategory     string `json:"Source subcategory name"`
	AgencyCode      int    `json:"Agency code"`
	Agency          string `json:"Agency name"`
	BureauCode      int    `json:"Bureau code"`
	Bureau          string `json:"Bureau name"`
	AccountCode     int    `json:"Account code"`
	Account         string `json:"Account name"`
	TreasuryCode    int    `json:"Treasury Agency code"`
	OnBudget        string `json:"On- or off-budget"`

	Y1962 string `json:"1962"`
	Y1963 string `json:"1963"`
	Y1964 string `json:"1964"`
	Y1965 string `json:"1965"`
	Y1966 string `json:"1966"`
	Y1967 string `json:"1967"`
	Y1968 string `json:"1968"`
	Y1969 string `json:"1969"`
	Y1970 string `json:"1970"`
	Y1971 string `json:"1971"`
	Y1972 string `json:"1972"`
	Y1973 string `json:"1973"`
	Y1974 string `json:"1974"`
	Y1975 string `json:"1975"`
	Y1976 string `json:"1976"`
	TQ    string `json:"TQ"` // the quarter by which the fiscal year moved
	Y1977 string `json:"1977"`
	Y1978 string `json:"1978"`
	Y1979 string `json:"1979"`
	Y1980 string `json:"1980"`
	Y1981 string `json:"1981"`
	Y1982 string `json:"1982"`
	Y1983 string `json:"1983"`
	Y1984 string `json:"1984"`
	Y1985 string `json:"1985"`
	Y1986 string `json:"1986"`
	Y1987 string `json:"1987"`
	Y1988 string `json:"1988"`
	Y1989 string `json:"1989"`
	Y1990 string `json:"1990"`
	Y1991 string `json:"1991"`
	Y1992 string `json:"1992"`
	Y1993 string `json:"1993"`
	Y1994 string `json:"1994"`
	Y1995 string `json:"1995"`
	Y1996 string `json:"1996"`
	Y1997 string `json:"1997"`
	Y1998 string `json:"1998"`
	Y1999 string `json:"1999"`
	Y2000 string `json:"2000"`
	Y2001 string `json:"2001"`
	Y2002 string `json:"2002"`
	Y2003 string `json:"2003"`
	Y2004 string `json:"2004"`
	Y2005 string `json:"2005"`
	Y2006 string `json:"2006"`
	Y2007 string `json:"2007"`
	Y2008 string `json:"2008"`
	Y2009 string `json:"2009"`
	Y2010 string `json:"2010"`
	Y2011 string `json:"2011"`
	Y2012 string `json:"2012"`
	Y2013 string `json:"2013"`
	Y2014 string `json:"2014"`
	Y2015 string `json:"2015"`
	Y2016 string `json:"2016"`
	Y2017 string `json:"2017"`
	Y2018 string `json:"2018"`
	Y2019 string `json:"2019"`
	Y2020 string `json:"2020"`
}
