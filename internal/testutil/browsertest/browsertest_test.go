package browsertest

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPageSeesErrorsAndRequests(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	path := filepath.Join(t.TempDir(), "a page #1.html")
	source := `<title>Hello</title><img src="` + server.URL + `/a.png"><script>console.error("bad"); missing()</script>`
	require.NoError(t, os.WriteFile(path, []byte(source), 0o666))

	page := Open(t, path)
	assert.Equal(t, "Hello", Eval[string](page, "document.title"))
	assert.Equal(t, []string{server.URL + "/a.png"}, page.Requests())
	errors := strings.Join(page.Errors(), "\n")
	assert.Contains(t, errors, `"bad"`)
	assert.Contains(t, errors, "missing is not defined")
}
