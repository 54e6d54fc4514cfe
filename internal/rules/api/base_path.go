package api

// BasePathOf returns the base path of an OpenAPI or Swagger document.
func BasePathOf(text string) (string, error) {
	doc, err := parseDocument(text)
	if err != nil {
		return "", err
	}
	return doc.basePath()
}
