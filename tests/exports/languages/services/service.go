// A server and a client around the manual's example.
package main

import (
	"fmt"
	"net/http"
	"os"

	api "example.test/shop/apierrors"
)

func main() {
	if os.Args[1] == "read" {
		response, err := http.Get(os.Args[2])
		if err != nil {
			panic(err)
		}
		fmt.Print(explain(response))
		return
	}
	fields := []map[string]any{{"code": "missing", "detail": "This field is required.", "pointer": "#/to"}}
	for path, err := range map[string]error{
		"/card":         fmt.Errorf("charging: %w", api.NewBillingCardDeclined(4800, "0005")),
		"/variables":    api.NewMailVariableMissing([]string{"name", "date"}),
		"/limit":        api.NewRateLimitExceeded(60, api.WithHeader("Retry-After", "7")),
		"/invalid":      api.NewValidationError(fields),
		"/earlier-name": api.NewNoSuchInvoice("inv_42"),
		"/relayed":      api.Parse(404, nil, []byte(`{"code": "E1001", "invoice_id": "secret"}`), nil),
	} {
		err := err
		http.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) { responder.Write(w, r, err) })
	}
	http.HandleFunc("/invoice", serveInvoice)
	panic(http.ListenAndServe("127.0.0.1:"+os.Args[2], nil))
}
