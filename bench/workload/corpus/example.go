package corpus

// Example is the document of easyjson's own benchmark: four tweets from an
// older API than that of [Twitter], with other members in another order.
//
//easyjson:json
type Example struct {
	Statuses       []ExampleStatus       `json:"statuses"`
	SearchMetadata ExampleSearchMetadata `json:"search_metadata"`
}

// ExampleSearchMetadata describes a search.
type ExampleSearchMetadata struct {
	MaxID       int64   `json:"max_id"`
	SinceID     int64   `json:"since_id"`
	RefreshURL  string  `json:"refresh_url"`
	NextResults string  `json:"next_results"`
	Count       int     `json:"count"`
	CompletedIn float64 `json:"completed_in"`
	SinceIDStr  string  `json:"since_id_str"`
	Query       string  `json:"query"`
	MaxIDStr    string  `json:"max_id_str"`
}

// ExampleStatus is a tweet. Its fields of type any are null throughout the document.
type ExampleStatus struct {
	Coordinates          any                   `json:"coordinates"`
	Favorited            bool                  `json:"favorited"`
	Truncated            bool                  `json:"truncated"`
	CreatedAt            string                `json:"created_at"`
	IDStr                string                `json:"id_str"`
	Entities             ExampleEntities       `json:"entities"`
	InReplyToUserIDStr   *string               `json:"in_reply_to_user_id_str"`
	Contributors         any                   `json:"contributors"`
	Text                 string                `json:"text"`
	Metadata             ExampleStatusMetadata `json:"metadata"`
	RetweetCount         int                   `json:"retweet_count"`
	InReplyToStatusIDStr *string               `json:"in_reply_to_status_id_str"`
	ID                   int64                 `json:"id"`
	Geo                  any                   `json:"geo"`
	Retweeted            bool                  `json:"retweeted"`
	InReplyToUserID      *int64                `json:"in_reply_to_user_id"`
	Place                any                   `json:"place"`
	User                 ExampleUser           `json:"user"`
	InReplyToScreenName  *string               `json:"in_reply_to_screen_name"`
	Source               string                `json:"source"`
	InReplyToStatusID    *int64                `json:"in_reply_to_status_id"`
}

// ExampleStatusMetadata says why a tweet was found.
type ExampleStatusMetadata struct {
	ISOLanguageCode string `json:"iso_language_code"`
	ResultType      string `json:"result_type"`
}

// ExampleEntities holds the parts of a text that have a meaning.
type ExampleEntities struct {
	URLs         []ExampleLink `json:"urls"`
	Hashtags     []Hashtag     `json:"hashtags"`
	UserMentions []Mention     `json:"user_mentions"`
}

// ExampleUser is the author of a tweet.
type ExampleUser struct {
	ProfileSidebarFillColor        string              `json:"profile_sidebar_fill_color"`
	ProfileSidebarBorderColor      string              `json:"profile_sidebar_border_color"`
	ProfileBackgroundTile          bool                `json:"profile_background_tile"`
	Name                           string              `json:"name"`
	ProfileImageURL                string              `json:"profile_image_url"`
	CreatedAt                      string              `json:"created_at"`
	Location                       string              `json:"location"`
	FollowRequestSent              *bool               `json:"follow_request_sent"`
	ProfileLinkColor               string              `json:"profile_link_color"`
	IsTranslator                   bool                `json:"is_translator"`
	IDStr                          string              `json:"id_str"`
	Entities                       ExampleUserEntities `json:"entities"`
	DefaultProfile                 bool                `json:"default_profile"`
	ContributorsEnabled            bool                `json:"contributors_enabled"`
	FavouritesCount                int                 `json:"favourites_count"`
	URL                            *string             `json:"url"`
	ProfileImageURLHTTPS           string              `json:"profile_image_url_https"`
	UTCOffset                      int                 `json:"utc_offset"`
	ID                             int64               `json:"id"`
	ProfileUseBackgroundImage      bool                `json:"profile_use_background_image"`
	ListedCount                    int                 `json:"listed_count"`
	ProfileTextColor               string              `json:"profile_text_color"`
	Lang                           string              `json:"lang"`
	FollowersCount                 int                 `json:"followers_count"`
	Protected                      bool                `json:"protected"`
	Notifications                  *bool               `json:"notifications"`
	ProfileBackgroundImageURLHTTPS string              `json:"profile_background_image_url_https"`
	ProfileBackgroundColor         string              `json:"profile_background_color"`
	Verified                       bool                `json:"verified"`
	GeoEnabled                     bool                `json:"geo_enabled"`
	TimeZone                       string              `json:"time_zone"`
	Description                    string              `json:"description"`
	DefaultProfileImage            bool                `json:"default_profile_image"`
	ProfileBackgroundImageURL      string              `json:"profile_background_image_url"`
	StatusesCount                  int                 `json:"statuses_count"`
	FriendsCount                   int                 `json:"friends_count"`
	Following                      *bool               `json:"following"`
	ShowAllInlineMedia             bool                `json:"show_all_inline_media"`
	ScreenName                     string              `json:"screen_name"`
}

// ExampleUserEntities holds the links in a profile.
type ExampleUserEntities struct {
	URL         ExampleLinks `json:"url"`
	Description ExampleLinks `json:"description"`
}

// ExampleLinks holds the links in one text.
type ExampleLinks struct {
	URLs []ExampleLink `json:"urls"`
}

// ExampleLink is a URL in a text.
type ExampleLink struct {
	ExpandedURL *string `json:"expanded_url"`
	URL         string  `json:"url"`
	Indices     [2]int  `json:"indices"`
}
