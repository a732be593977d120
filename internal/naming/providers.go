package naming

// providerNames are declared by the files of providers. They are kept free even where none is configured.
var providerNames []string
